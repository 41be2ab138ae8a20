//! Cells and rules in serde's terms, so that they can be sent to a web worker and back. Nothing is stored in this form.

use base64::prelude::{BASE64_STANDARD, Engine};
use hashbrown::HashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::rules::split_grid;
use crate::pattern::Cells;
use crate::pattern::node::{Frame, LEAF_SIDE, Node};
use crate::rule::Rule;
use crate::rule::file::RuleFile;

/// In place of a branch's first quarter, it says that a leaf's rows follow.
const LEAF: u32 = u32::MAX;

/// Trees as words. Each distinct node comes once, after its quarters, and is known by its place. The empty one is 0.
#[derive(Default)]
struct Packer {
    words: Vec<u32>,
    places: HashMap<usize, u32>,
}

impl Packer {
    fn add(&mut self, node: &Node) -> u32 {
        if let Some(&place) = self.places.get(&node.address()) {
            return place;
        }
        match node {
            Node::Empty => return 0,
            Node::Leaf(_) => self.words.extend([LEAF].iter().chain(node.rows())),
            Node::Branch(_) => {
                let quarters = node.quarters().each_ref().map(|quarter| self.add(quarter));
                self.words.extend(quarters);
            }
        }
        let place = self.places.len() as u32 + 1;
        self.places.insert(node.address(), place);
        place
    }
}

fn unpacked(mut words: &[u32]) -> Option<Vec<Node>> {
    let mut nodes = vec![Node::Empty];
    while !words.is_empty() {
        let (node, rest) = match words {
            [LEAF, rest @ ..] => rest.split_first_chunk::<LEAF_SIDE>().map(|(rows, rest)| (Node::leaf(*rows), rest))?,
            _ => {
                let (places, rest) = words.split_first_chunk::<4>()?;
                let [nw, ne, sw, se] = places.map(|place| nodes.get(place as usize).cloned());
                (Node::branch([nw?, ne?, sw?, se?]), rest)
            }
        };
        nodes.push(node);
        words = rest;
    }
    Some(nodes)
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut packer = Packer::default();
        let roots = self.planes().map(|plane| packer.add(plane));
        let Frame { left, top, level } = self.frame();
        (left, top, level, roots, BASE64_STANDARD.encode(bytemuck::cast_slice(&packer.words))).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (left, top, level, roots, text): (_, _, _, [usize; 8], String) = Deserialize::deserialize(deserializer)?;
        let bytes = BASE64_STANDARD.decode(text).map_err(D::Error::custom)?;
        let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect();
        let planes = unpacked(&words).and_then(|nodes| roots.iter().map(|&root| nodes.get(root).cloned()).collect());
        Ok(Self::new(Frame { left, top, level }, planes.ok_or_else(|| D::Error::custom("the cells are damaged"))?))
    }
}

#[doc(hidden)]
impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.to_string(), self.definition()).serialize(serializer)
    }
}

#[doc(hidden)]
impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (text, definition): (String, Option<String>) = Deserialize::deserialize(deserializer)?;
        let (name, grid) = split_grid(&text);
        let rule = match definition {
            None => text.parse(),
            Some(definition) => RuleFile::parse(&definition, name)
                .and_then(|file| file.rule())
                .and_then(|rule| grid.map_or(Ok(rule), |grid| rule.with_grid(grid))),
        };
        rule.map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;
    use crate::testing::*;

    #[test]
    fn a_pattern_comes_back_whole_from_a_message() {
        check(60, patterns(rules_on_grids(), crate::Rect::centred(70, 9)), |mut sent| {
            sent.set_comments("one\ntwo");
            sent.notes.appendix = "more".into();
            let received: Pattern = serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();
            assert_eq!(received, sent);
        });
        let own = pattern(
            "x = 1, y = 1, rule = Own:T9,9\no!\n@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n100000",
        );
        assert_eq!(serde_json::from_str::<Rule>(&serde_json::to_string(&own.rule).unwrap()).unwrap(), own.rule);
    }
}

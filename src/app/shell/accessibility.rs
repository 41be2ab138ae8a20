//! What a screen reader gets. egui describes each frame as a tree of controls, and this fills in what that lacks.
//!
//! On the desktop AccessKit hands the tree to the system. A page has no such thing, so there `web/mirror.js` builds the same
//! tree out of elements.

use bevy_egui::egui::accesskit::{Node, NodeId, Role, TreeUpdate};
use bevy_egui::{EguiInput, EguiOutput, EguiPostUpdateSet};
use hashbrown::HashMap;

use super::prelude::*;

/// For a real window.
pub fn plugin(app: &mut App) {
    let tidying =
        |mut output: Single<&mut EguiOutput>| output.platform_output.accesskit_update.iter_mut().for_each(tidy);
    let is_between = tidying.after(EguiPostUpdateSet::ProcessOutput).before(EguiPostUpdateSet::PostProcessOutput);
    app.add_systems(PostUpdate, is_between).add_plugins(system::plugin);
}

/// Icons are letters of a font, from Unicode's private range.
fn without_icons(text: &str) -> String {
    text.chars().filter(|letter| !('\u{e000}'..='\u{f8ff}').contains(letter)).collect::<String>().trim().into()
}

/// Names the window, and gives a field that has no name the text before it.
fn tidy(update: &mut TreeUpdate) {
    let mut nodes: HashMap<NodeId, &mut Node> = update.nodes.iter_mut().map(|(id, node)| (*id, node)).collect();
    let mut waiting = Vec::from_iter(update.tree.as_ref().map(|tree| tree.root));
    let mut last_text = "Lifelike".to_owned();
    while let Some(node) = waiting.pop().and_then(|id| nodes.get_mut(&id)) {
        waiting.extend(node.children().iter().rev());
        let label = node.label().map(without_icons).filter(|label| !label.is_empty());
        match (node.role(), label) {
            (_, Some(label)) => node.set_label(label),
            (Role::Heading, None) => node.set_label(node.value().unwrap_or_default().to_owned()),
            (Role::Label, None) => {
                last_text = node.value().map(without_icons).filter(|text| text.len() > 2).unwrap_or(last_text)
            }
            (
                Role::Window
                | Role::SpinButton
                | Role::Slider
                | Role::ComboBox
                | Role::TextInput
                | Role::MultilineTextInput,
                None,
            ) => {
                node.set_label(last_text.clone());
            }
            _ => {}
        }
    }
}

#[cfg(not(target_family = "wasm"))]
mod system {
    use std::sync::Arc;

    use bevy::a11y::{AccessibilityRequested, ActionRequest};
    use bevy::winit::accessibility::WinitActionRequestHandlers;
    use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};

    use super::*;

    /// How often a sleeping window looks whether a screen reader wants something.
    const LOOK: Duration = Duration::from_millis(100);

    pub fn plugin(app: &mut App) {
        app.add_systems(Update, (pass_requests_on, wake_for_requests).in_set(AppSet::Input));
        app.add_systems(
            PostUpdate,
            (|requests: Res<Messages<ActionRequest>>, mut wake: ResMut<Wake>| {
                if !requests.is_empty() {
                    wake.at_once();
                }
            })
            .after(bevy::a11y::AccessibilitySystems::Update),
        );
    }

    fn pass_requests_on(mut requests: ResMut<Messages<ActionRequest>>, mut input: Single<&mut EguiInput>) {
        input.events.extend(requests.drain().map(|request| egui::Event::AccessKitActionRequest(request.0)));
    }

    /// Bevy only queues the requests, and would sleep through them.
    fn wake_for_requests(
        handlers: Res<WinitActionRequestHandlers>,
        is_wanted: Res<AccessibilityRequested>,
        proxy: Res<EventLoopProxyWrapper>,
        mut has_started: Local<bool>,
    ) {
        let Some(queue) = handlers.values().next().filter(|_| !*has_started).map(Arc::clone) else { return };
        let (is_wanted, proxy) = (is_wanted.clone(), (**proxy).clone());
        *has_started = true;
        std::thread::spawn(move || {
            let mut was_wanted = false;
            loop {
                std::thread::sleep(if was_wanted { LOOK } else { 10 * LOOK });
                let is_new = is_wanted.get() && !std::mem::replace(&mut was_wanted, true);
                if (is_new || queue.lock().is_ok_and(|queue| !queue.is_empty()))
                    && proxy.send_event(WinitUserEvent::WakeUp).is_err()
                {
                    return;
                }
            }
        });
    }
}

#[cfg(target_family = "wasm")]
mod system {
    use bevy_egui::EguiContext;
    use bevy_egui::egui::accesskit::{self, ActionRequest, Live, Toggled, TreeId};
    use bevy_egui::egui::{Event, Key, Modifiers};
    use serde_json::{Value, json};

    use super::*;
    use crate::app::platform::page;

    pub fn plugin(app: &mut App) {
        app.add_systems(Update, pass_requests_on.in_set(AppSet::Input)).add_systems(Last, mirror);
    }

    /// Adds a node to a list, or its children if it only holds those.
    fn describe(id: NodeId, nodes: &HashMap<NodeId, &Node>, scale: f64, list: &mut Vec<Value>) {
        let Some(node) = nodes.get(&id).filter(|node| node.role() != Role::TextRun) else { return };
        let mut children = Vec::new();
        node.children().iter().for_each(|&child| describe(child, nodes, scale, &mut children));
        if matches!(node.role(), Role::GenericContainer | Role::Unknown | Role::Pane | Role::ScrollBar | Role::Splitter)
        {
            list.append(&mut children);
            return;
        }
        list.push(json!({
            "id": id.0.to_string(),
            "role": format!("{:?}", node.role()),
            "name": node.label(),
            "value": node.value(),
            "description": node.description(),
            "box": node.bounds().map(|it| [it.x0, it.y0, it.width(), it.height()].map(|length| (length * scale).round())),
            "range": node.numeric_value().map(|now| [Some(now), node.min_numeric_value(), node.max_numeric_value()]),
            "isOn": node.toggled().map(|state| state == Toggled::True),
            "isDisabled": node.is_disabled(),
            "isLive": node.live() == Some(Live::Polite),
            "children": children,
        }));
    }

    fn mirror(egui: Single<(&mut EguiContext, &EguiOutput)>, mut sent: Local<String>) {
        let (mut context, output) = egui.into_inner();
        let context = context.get_mut();
        context.enable_accesskit();
        let Some(TreeUpdate { nodes, tree: Some(tree), focus, .. }) = &output.platform_output.accesskit_update else {
            return;
        };
        let mut top = Vec::new();
        describe(
            tree.root,
            &nodes.iter().map(|(id, node)| (*id, node)).collect(),
            context.zoom_factor().into(),
            &mut top,
        );
        let text =
            json!({"nodes": top.first().map(|window| &window["children"]), "focus": focus.0.to_string()}).to_string();
        if *sent != text {
            page::mirror(&text);
            *sent = text;
        }
    }

    fn pass_requests_on(mut input: Single<&mut EguiInput>) {
        let key = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        for request in page::take_requests() {
            let Ok((id, action, text)) = serde_json::from_str::<(String, String, String)>(&request) else { continue };
            let target_node = NodeId(id.parse().unwrap_or_default());
            let ask = |action| {
                Event::AccessKitActionRequest(ActionRequest {
                    action,
                    target_tree: TreeId::ROOT,
                    target_node,
                    data: None,
                })
            };
            input.events.extend(match action.as_str() {
                "click" => vec![ask(accesskit::Action::Click)],
                "focus" => vec![ask(accesskit::Action::Focus)],
                // The field has the keyboard, and all its text is typed over.
                _ => vec![key(Key::A, Modifiers::COMMAND), key(Key::Backspace, Modifiers::NONE), Event::Text(text)],
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_takes_the_name_before_it_and_a_button_loses_its_icon() {
        let context = egui::Context::default();
        context.enable_accesskit();
        let mut output = context.run_ui(default(), |ui| {
            row(ui, "Delay", |ui| ui.add(egui::DragValue::new(&mut 5)));
            let _ = ui.button(format!("{} Clear", icons::BROOM));
        });
        output.textures_delta.clear();
        let mut update = output.platform_output.accesskit_update.unwrap();
        tidy(&mut update);
        let name_of = |role| update.nodes.iter().find(|(_, node)| node.role() == role).unwrap().1.label().unwrap();
        assert_eq!([Role::Window, Role::SpinButton, Role::Button].map(name_of), ["Lifelike", "Delay", "Clear"]);
    }
}

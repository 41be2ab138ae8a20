//! Compiles any two-state table into a sum of products of signals, and runs it.

use fearless_simd::Simd;

use super::lanes::Lanes;
use super::signals::{Feature, Signal, Signals};
use crate::rule::Table;

/// True where all of `set` are set and all of `clear` are clear.
struct Product {
    set: Vec<Signal>,
    clear: Vec<Signal>,
}

pub(super) struct Program {
    features: Vec<Feature>,
    products: Vec<Product>,
    /// The products say where cells die, because that was shorter.
    inverted: bool,
    needs_sides: bool,
}

/// A signal or its opposite, with the arrangements for which that is true.
#[derive(Clone, Copy)]
struct Literal {
    signal: Signal,
    set: bool,
    truth: Table,
}

impl Program {
    /// Starts from the most useful count, then adds or drops one feature at a time for as long as that pays.
    pub fn compile(table: Table) -> Self {
        let best_with = |features: &[Feature]| {
            let [plain, inverted] = [false, true].map(|inverted| Self::with_features(table, features, inverted));
            std::cmp::min_by_key(plain, inverted, Self::cost)
        };
        let with_shapes = |wanted: &dyn Fn(&Feature) -> bool| {
            best_with(
                &[Feature::Count].into_iter().chain(Feature::SHAPES.into_iter().filter(wanted)).collect::<Vec<_>>(),
            )
        };
        let counts = Feature::COUNTS.into_iter().map(|count| best_with(&[count]));
        let mut best = counts.fold(with_shapes(&|_| true), |best, rival| std::cmp::min_by_key(best, rival, Self::cost));
        loop {
            let cost = best.cost();
            for shape in Feature::SHAPES {
                let rival = with_shapes(&|other| best.features.contains(other) != (*other == shape));
                best = std::cmp::min_by_key(best, rival, Self::cost);
            }
            if best.cost() == cost {
                return best;
            }
        }
    }

    fn with_features(table: Table, features: &[Feature], inverted: bool) -> Self {
        let signals = features.iter().flat_map(|feature| feature.signals()).chain(Signal::cells());
        let literals: Vec<_> = signals
            .flat_map(|(signal, truth)| {
                [Literal { signal, set: true, truth }, Literal { signal, set: false, truth: !truth }]
            })
            .collect();
        let product = |literals: Vec<Literal>| {
            let those =
                |set| literals.iter().filter(|literal| literal.set == set).map(|literal| literal.signal).collect();
            Product { set: those(true), clear: those(false) }
        };
        let products = cover(if inverted { !table } else { table }, &literals);
        let needs_sides = features.len() > 1 || products.iter().flatten().any(|literal| literal.signal.is_sideways());
        Self {
            features: features.to_vec(),
            products: products.into_iter().map(product).collect(),
            inverted,
            needs_sides,
        }
    }

    fn cost(&self) -> usize {
        let products = self.products.iter().map(|product| 1 + product.set.len() + product.clear.len());
        products.chain(self.features.iter().map(|feature| feature.cost())).sum::<usize>()
            + 2 * usize::from(self.needs_sides)
    }

    /// Advances all vectors but the first and the last.
    #[inline(always)]
    pub fn step<S: Simd, V: Lanes<S>>(&self, simd: S, cells: &mut [u64], signals: &mut Signals) {
        let count = cells.len() / V::LEN - 2;
        signals.compute::<S, V>(simd, cells, count, &self.features, self.needs_sides);
        let mut done = 0;
        // The last batch may overlap the one before it.
        while done < count {
            done += if count >= 8 && count - done > 4 {
                self.evaluate::<S, V, 8>(simd, signals, done.min(count - 8), cells)
            } else if count >= 4 {
                self.evaluate::<S, V, 4>(simd, signals, done.min(count - 4), cells)
            } else {
                self.evaluate::<S, V, 1>(simd, signals, done, cells)
            };
        }
    }

    /// Works on a batch of vectors at once, in registers, so that reading the program costs little.
    #[inline(always)]
    fn evaluate<S: Simd, V: Lanes<S>, const BATCH: usize>(
        &self,
        simd: S,
        signals: &Signals,
        first: usize,
        cells: &mut [u64],
    ) -> usize {
        let mut sum = [V::splat(simd, 0); BATCH];
        for product in &self.products {
            let mut value = [V::splat(simd, u64::MAX); BATCH];
            for &signal in &product.clear {
                let rows = signals.rows::<S, V>(signal, first, BATCH);
                for (index, value) in value.iter_mut().enumerate() {
                    *value &= !V::load(simd, rows, index);
                }
            }
            for &signal in &product.set {
                let rows = signals.rows::<S, V>(signal, first, BATCH);
                for (index, value) in value.iter_mut().enumerate() {
                    *value &= V::load(simd, rows, index);
                }
            }
            for index in 0..BATCH {
                sum[index] |= value[index];
            }
        }
        let (flip, rows) = (
            V::splat(simd, if self.inverted { u64::MAX } else { 0 }),
            &mut cells[(first + 1) * V::LEN..][..BATCH * V::LEN],
        );
        for (index, sum) in sum.into_iter().enumerate() {
            (sum ^ flip).store(rows, index);
        }
        BATCH
    }
}

fn truth_of<'a>(product: impl IntoIterator<Item = &'a Literal>) -> Table {
    product.into_iter().fold(Table::FULL, |truth, literal| truth & literal.truth)
}

/// A short list of products whose sum is `wanted`.
fn cover(wanted: Table, literals: &[Literal]) -> Vec<Vec<Literal>> {
    let mut products = Vec::new();
    let mut uncovered = wanted;
    while !uncovered.is_empty() {
        let mut product = grow_product(uncovered, !wanted, literals);
        prune(&mut product, |rest| (truth_of(rest) & !wanted).is_empty());
        uncovered = uncovered & !truth_of(&product);
        products.push(product);
    }
    prune(&mut products, |rest| rest.iter().fold(Table::default(), |sum, product| sum | truth_of(product)) == wanted);
    products
}

/// Adds the literal with the greatest information gain until nothing forbidden is left.
fn grow_product(mut wanted: Table, mut forbidden: Table, literals: &[Literal]) -> Vec<Literal> {
    let purity = |good: u32, bad: u32| (f64::from(good) / f64::from(good + bad)).ln();
    let mut product = Vec::new();
    while !forbidden.is_empty() {
        let (all_bad, before) = (forbidden.len(), purity(wanted.len(), forbidden.len()));
        let gains = literals.iter().filter_map(|literal| {
            let (good, bad) = ((wanted & literal.truth).len(), (forbidden & literal.truth).len());
            (good > 0 && bad < all_bad).then(|| (f64::from(good) * (purity(good, bad) - before), *literal))
        });
        let (_, best) = gains.max_by(|a, b| a.0.total_cmp(&b.0)).expect("two arrangements differ in some cell");
        (wanted, forbidden) = (wanted & best.truth, forbidden & best.truth);
        product.push(best);
    }
    product
}

/// Drops each item that the others can do without.
fn prune<T>(items: &mut Vec<T>, suffices: impl Fn(&[T]) -> bool) {
    for index in (0..items.len()).rev() {
        let item = items.remove(index);
        if !suffices(items) {
            items.insert(index, item);
        }
    }
}

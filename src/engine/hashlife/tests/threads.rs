//! The number of threads changes no result.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::hashlife::store::{Store, Writer};
use crate::pattern::node::Rows;
use crate::testing::{check, pattern, positions, soups};

const THREAD_COUNTS: [usize; 5] = [1, 2, 3, 8, 40];

/// Small soups, scattered over a square of this side.
fn check_against_reference<B: BaseCase>(rule: &str, side: u32) {
    let rule: Rule = rule.parse().unwrap();
    let patch = (soups(Rect::centred(7, 7), rule.states()), positions(Rect::centred(side, side)))
        .prop_map(|(soup, (x, y))| soup.moved(x.into(), y.into()).unwrap());
    check(3, (vec(patch, 12), vec(select(&[1u8, 5, 16, 21, 32, 50]), 3)), |(patches, steps)| {
        let mut expected = Pattern::new(patches.iter().fold(Cells::default(), |all, patch| all.overlaid(patch)), rule);
        let control = with_cap(usize::MAX);
        let mut engines = THREAD_COUNTS.map(|threads| eager::<B>(&expected, threads, &control));
        for generations in steps {
            expected = after(&expected, generations, on(EngineKind::Reference));
            for (threads, engine) in THREAD_COUNTS.iter().zip(&mut engines) {
                advance(engine, generations, &control).unwrap();
                assert_eq!(engine.cells(), expected.cells, "{rule} on {threads} threads");
                assert_eq!(engine.population(), expected.cells.population());
                assert_eq!(engine.bounds(), expected.cells.bounds());
            }
        }
    });
}

#[test]
fn any_number_of_threads_agrees_with_the_reference() {
    for rule in ["Life", "LifeHistory", "B3/S23/C4"] {
        check_against_reference::<BitBase>(rule, 600);
        check_against_reference::<LargeBitBase>(rule, 600);
    }
    check_against_reference::<ByteBase>("WireWorld", 80);
}

#[test]
fn threads_grow_and_collect_within_the_cap() {
    let start = life_soup(900, 1);
    let expected = on_tiles(&start, 1001);
    for threads in [2, 40] {
        let control = with_cap(8 << 20);
        let mut engine = eager::<BitBase>(&start, threads, &control);
        advance(&mut engine, 1001u32, &control).unwrap();
        assert_eq!(engine.cells(), expected);
        assert!(engine.pace.collections > 0);
    }
}

/// However short the time, each attempt keeps what it has done. Garbage is collected under the unfinished work too.
#[test]
fn threads_stop_at_a_deadline_and_go_on_from_there() {
    let start = life_soup(400, 2);
    let expected = on_tiles(&start, 300);
    for threads in THREAD_COUNTS {
        let control = with_cap(usize::MAX);
        let mut engine = eager::<BitBase>(&start, threads, &control);
        let too_late = Control { deadline: Some(Instant::now()), ..control };
        let mut stops = 0;
        engine.root = loop {
            match engine.advanced(&300u32.into(), &too_late) {
                Ok(root) => break root,
                Err(Halt::Full(full)) => assert!(engine.forest.grow(full, &too_late).unwrap()),
                Err(halt) => {
                    assert_eq!(halt, Halt::Stopped);
                    stops += 1;
                    if stops % 8 == 0 && stops < 100 {
                        engine.forest.collect(&[engine.root.node], stops % 16 == 0, &too_late).unwrap();
                    }
                }
            }
        };
        assert!(stops > 0);
        assert_eq!(engine.cells(), expected);
    }
}

#[test]
fn after_cancelling_on_threads_another_step_can_be_taken() {
    let start = life_soup(300, 3);
    let expected = on_tiles(&start, 77);
    let lasting = life_soup(1000, 4);
    for threads in THREAD_COUNTS {
        let cancel = AtomicBool::new(false);
        let control = Control { cancel: &cancel, ..with_cap(usize::MAX) };
        let mut engine = eager::<BitBase>(&lasting, threads, &control);
        engine.pace.stride = BigUint::from(1u8) << 30;
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(20));
                cancel.store(true, Relaxed);
            });
            engine.step(&engine.pace.stride.clone(), &control)
        });
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(engine.population(), lasting.population());

        cancel.store(false, Relaxed);
        engine.load(&start.cells, false, &control).unwrap();
        advance(&mut engine, 77u8, &control).unwrap();
        assert_eq!(engine.cells(), expected);
    }
}

/// Every thread makes a base case of its own, so this counts threads.
struct CountedBase(BitBase);

static BASES_MADE: AtomicUsize = AtomicUsize::new(0);

impl BaseCase for CountedBase {
    type Part = Plane;
    const LEVEL: u32 = BitBase::LEVEL;

    fn new(kernel: Arc<Kernel>) -> Self {
        BASES_MADE.fetch_add(1, Relaxed);
        Self(BitBase::new(kernel))
    }

    fn parts_per_leaf(planes: usize) -> usize {
        BitBase::parts_per_leaf(planes)
    }

    fn advance(
        &mut self,
        store: &Store<Plane>,
        writer: &mut Writer,
        squares: &[[Id; 4]],
        by: usize,
        out: &mut Vec<Id>,
    ) {
        self.0.advance(store, writer, squares, by, out);
    }

    fn import(store: &Store<Plane>, writer: &mut Writer, planes: &[Rows]) -> Result<Id, Halt> {
        BitBase::import(store, writer, planes)
    }

    fn export(store: &Store<Plane>, node: Id, plane: usize) -> Rows {
        BitBase::export(store, node, plane)
    }
}

#[test]
fn helpers_start_only_for_long_work_and_only_if_allowed() {
    let control = with_cap(usize::MAX);
    let mut small = loaded::<CountedBase>(&pattern("b2o$2o$bo!"), 8, &control);
    (0..1000).for_each(|_| advance(&mut small, 1u8, &control).unwrap());
    assert_eq!(BASES_MADE.swap(0, Relaxed), 1);

    let large = life_soup(1500, 5);
    advance(&mut loaded::<CountedBase>(&large, 1, &control), 128u8, &control).unwrap();
    assert_eq!(BASES_MADE.swap(0, Relaxed), 1);
    advance(&mut loaded::<CountedBase>(&large, 8, &control), 128u8, &control).unwrap();
    assert!(BASES_MADE.swap(0, Relaxed) > 1);
}

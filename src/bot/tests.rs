//! Properties of the bot over all pit sizes, and its behaviour under a replaced clock.

use super::clock::{Clock, Limit};
use super::evaluator::heuristic::{count_features, Heuristic, FEATURE_NAMES, OVERFLOW};
use super::evaluator::network::model::{Header, Model, Width, MAX_WEIGHT};
use super::evaluator::network::{Network, NetworkFile};
use super::evaluator::{Candidate, Evaluator, CHILD_CANDIDATES, ROOT_CANDIDATES};
use super::moves::Moves;
use super::search::{Buffers, Search, SearchResult};
use super::settings::Settings;
use super::simd::Isa;
use crate::game::{Block, BlockSet, Floor, Move, Pit, Placement, Shape, Size, Turn};
use crate::game::{MAX_CELLS, MAX_HEIGHT};
use crate::lab::checks::reference::pit::{PlainPit, PlainSurface};
use crate::lab::common::random::random_stream;
use crate::lab::measure::arena::{Case, Position, Simulator};
use proptest::prelude::{any, prop_oneof, ProptestConfig, Strategy};
use proptest::test_runner::{RngSeed, TestRunner};
use rand::Rng;
use std::cell::Cell;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

static SHIPPED: LazyLock<Settings> = LazyLock::new(|| Settings::shipped(Limit::Depth(0)));

fn answer(turn: Turn, depth: usize) -> Move {
    let settings = Settings { limit: Limit::Depth(depth), ..SHIPPED.clone() };
    let (mv, _) = settings.into_agent().decide(turn, &Instant::now());
    mv
}

/// Checks a property on 200 seeded inputs, and shrinks the first that fails.
fn for_all<S: Strategy>(inputs: S, property: impl Fn(S::Value)) {
    let mut runner = TestRunner::new(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    });
    let outcome = runner.run(&inputs, |input| {
        property(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn sizes() -> impl Strategy<Value = Size> {
    let any_floor = (1..=MAX_CELLS).prop_flat_map(|width| {
        (1..=MAX_CELLS / width).prop_map(move |depth| Floor { width, depth })
    });
    let square = (2..=8_usize).prop_map(|side| Floor { width: side, depth: side });
    (prop_oneof![any_floor, square], 1..=MAX_HEIGHT)
        .prop_map(|(floor, height)| Size { floor, height })
}

/// Stacks from sparse to so dense that many placements clear, and some layers are full already.
fn pits() -> impl Strategy<Value = Pit> {
    (sizes(), any::<u64>()).prop_map(|(size, seed)| {
        let random = &mut random_stream(seed, 0);
        let [width, height, depth] = size.sides();
        let stack = random.random_range(0..=height);
        let gaps = random.random::<f64>().powi(3);
        let shaft = random.random_range(0..width * depth + 1);
        let mut is_filled = |i: usize| {
            let column = i / width / height * width + i % width;
            i / width % height < stack && column != shaft && !random.random_bool(gaps)
        };
        let cells: String =
            (0..width * height * depth).map(|i| if is_filled(i) { '#' } else { '.' }).collect();
        format!("{width} {height} {depth} {cells}").parse().unwrap()
    })
}

/// Any cubes in a box, connected or not, and the box need not be tight.
fn blocks() -> impl Strategy<Value = Block> {
    let shape = (1..=3_usize, 1..=5_usize, 1..=3_usize, any::<u64>()).prop_filter_map(
        "no cube",
        |(width, height, depth, bits)| {
            let cells: String = (0..width * height * depth)
                .map(|i| if bits >> i & 1 == 1 { '#' } else { '.' })
                .collect();
            format!("{width} {height} {depth} {cells}").parse::<Shape>().ok()
        },
    );
    proptest::collection::vec(shape, 1..4).prop_map(Block::new)
}

fn random_model(floor: Floor, seed: u64, largest: i16) -> Model {
    let random = &mut random_stream(seed, 0);
    let width: Width = ["32", "96"][seed as usize % 2].parse().unwrap();
    // Groups of zeros and of each grain, as the packing treats them apart.
    let weight = |i: usize| match 1 << (i / 32 % 9) {
        256 => 0,
        grain => random.random_range(-largest..=largest) / grain * grain,
    };
    let weights = (0..width.head(0).end).map(weight).collect();
    let coverage = vec!["1-24 flat".parse().unwrap()];
    Model::new(Header { floor, width, least_discount: 80, clearance: 3, coverage }, weights)
}

/// The pit with west and east swapped.
fn mirrored(pit: &Pit) -> Pit {
    let text = pit.to_string();
    let (size, cells) = text.rsplit_once(' ').unwrap();
    let mut cells = cells.as_bytes().to_vec();
    for row in cells.chunks_mut(pit.size().floor.width) {
        row.reverse();
    }
    format!("{size} {}", String::from_utf8(cells).unwrap()).parse().unwrap()
}

fn assert_same_cells(pit: &Pit, plain: &PlainPit) {
    let [width, height, depth] = pit.size().sides();
    for cell in 0..width * height * depth {
        let [x, y, z] = [cell % width, cell / width % height, cell / width / height];
        assert_eq!(pit.is_filled([x, y, z]), plain.is_filled(x as i32, y as i32, z as i32));
    }
}

#[test]
fn bitboards_drop_and_clear_like_the_plain_pit() {
    for_all((pits(), blocks()), |(pit, block)| {
        let plain = PlainPit::new(&pit);
        let placements = Placement::all(pit.size().floor, &block);
        assert!(placements.iter().map(|placement| placement.mv).eq(plain.moves(&block)));
        for placement in placements {
            let mut after = pit;
            let expected = plain.after(&block, placement.mv);
            assert_eq!(after.place(&placement).is_some(), expected.is_some());
            assert_same_cells(&after, expected.as_ref().unwrap_or(&plain));
            assert_eq!(after.to_string().parse(), Ok(after));
        }
    });
}

#[test]
fn every_path_counts_the_same_features() {
    for_all((pits(), blocks()), |(pit, block)| {
        let portable = Moves::new(Isa::Portable, pit.size().floor, &block);
        let vector = Moves::new(Isa::detect(), pit.size().floor, &block);
        let plain = PlainPit::new(&pit);
        let drop_plainly = |placement: &Placement| plain.after(&block, placement.mv);
        let results: Vec<_> = portable.placements.iter().map(drop_plainly).collect();
        let all_at_once = count_features(&pit, &vector);
        for (feature, name) in FEATURE_NAMES.iter().enumerate() {
            let counts = Heuristic::only(feature).score_all(&pit, &portable).to_vec();
            assert_eq!(counts, Heuristic::only(feature).score_all(&pit, &vector), "{name}");
            for (index, count) in counts.into_iter().enumerate() {
                let Some(after) = &results[index] else {
                    assert_eq!(count, OVERFLOW, "{name}");
                    continue;
                };
                assert_eq!(count, i32::from(all_at_once[index][feature]), "{name}");
                if let Some(expected) = PlainSurface::new(after).feature(name) {
                    assert_eq!(count, expected, "{name}");
                }
            }
        }
        let mut heuristic = Heuristic::new(&std::array::from_fn(|feature| (feature as f64).sin()));
        let scores = heuristic.score_all(&pit, &portable).to_vec();
        assert_eq!(scores, heuristic.score_all(&pit, &vector));
    });
}

#[test]
fn the_network_is_the_same_on_every_path_and_in_a_mirror() {
    let largest_weights = prop_oneof![10..40_i16, MAX_WEIGHT..=MAX_WEIGHT];
    for_all((pits(), any::<u64>(), largest_weights), |(pit, seed, largest)| {
        let model = Arc::new(random_model(pit.size().floor, seed, largest));
        let risk = |isa, pit| Network::new(model.clone(), 0, Heuristic::only(0), isa).risk(&pit);
        assert_eq!(risk(Isa::Portable, pit), risk(Isa::detect(), pit));
        assert_eq!(risk(Isa::detect(), pit), risk(Isa::detect(), mirrored(&pit)));
    });
}

#[test]
fn the_answer_is_legal_and_overflows_only_if_all_do() {
    for_all((pits(), blocks(), 0..=2_usize), |(pit, block, depth)| {
        let mv = answer(Turn { pit: &pit, block: &block }, depth);
        let plain = PlainPit::new(&pit);
        let moves = plain.moves(&block);
        assert!(moves.is_empty() || moves.contains(&mv));
        let fits = |mv| plain.after(&block, mv).is_some();
        assert!(!moves.into_iter().any(fits) || fits(mv));
    });
}

/// Expectimax with no tree, no effort and no rounds, over the same beams.
fn plain_expectimax(
    heuristic: &mut Heuristic,
    blocks: &[Arc<Moves>],
    pit: &Pit,
    moves: &Moves,
    depth: usize,
    [candidates, beam]: [usize; 2],
) -> Vec<Candidate> {
    let mut ranked = Vec::new();
    heuristic.rank(pit, moves, candidates, &mut ranked);
    ranked.truncate(beam);
    if depth == 0 {
        return ranked;
    }
    for candidate in &mut ranked {
        let after = moves.after(pit, candidate.placement);
        let mut sum = 0.0;
        for next in blocks {
            let replies =
                plain_expectimax(heuristic, blocks, &after, next, depth - 1, [CHILD_CANDIDATES, 3]);
            sum += replies.iter().map(|reply| reply.cost).fold(heuristic.loss(), f64::min);
        }
        let placement = &moves.placements[candidate.placement];
        candidate.cost = sum / blocks.len() as f64 + heuristic.move_cost(pit, placement);
    }
    ranked
}

#[test]
fn the_search_picks_what_a_plain_expectimax_does() {
    for (name, depth) in
        [("3x3x6-extended", 1), ("4x4x5-basic", 1), ("3x3x5-basic", 2), ("10x1x8-classic", 2)]
    {
        let case = Case::named(name).unwrap();
        let simulator = Simulator::new(&case);
        let blocks = &simulator.blocks;
        let heuristic = &mut SHIPPED.heuristic(case.size, Some(&case.set));
        let mut changed = 0;
        for Position { pit, block } in simulator.positions(heuristic, 40) {
            let moves = &blocks[block];
            let plain =
                plain_expectimax(heuristic, blocks, &pit, moves, depth, [ROOT_CANDIDATES, 8]);
            let best = plain.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
            let clock = Instant::now();
            let buffers = &mut Buffers::default();
            let search = Search::new(heuristic, blocks, Limit::Depth(depth), &clock, buffers);
            let found = search.run(&pit, moves).best;
            let placement = |candidate: &Candidate| candidate.placement;
            assert_eq!(found.as_ref().map(placement), best.map(placement), "{name}: {pit}");
            changed += usize::from(best.map(placement) != plain.first().map(placement));
        }
        assert!(changed > 0, "{name}: looking ahead changed no move");
    }
}

#[test]
fn the_lowered_rim_leaves_room_and_the_networks_answers_are_legal() {
    let mut lowered = 0;
    for case in Case::official_kinds().iter().chain(&Case::hard()) {
        let simulator = Simulator::new(case);
        let mut network = SHIPPED.network(case.size, Some(&case.set)).unwrap();
        // A poor player gets into pits of every height.
        let mut weights = [0.0; FEATURE_NAMES.len()];
        weights[0] = -1.0;
        for Position { pit, block } in simulator.positions(&mut Heuristic::new(&weights), 30) {
            let moves = &simulator.blocks[block];
            let view = network.view(&pit, moves);
            assert_eq!(view.layers(), pit.layers());
            if view != pit {
                lowered += 1;
                assert!(view.size().height >= pit.layers().len() + 3, "{pit}");
                assert!(network.risk(&view) < 0.01, "{pit}");
            }
            let turn = Turn { pit: &pit, block: &case.blocks[block] };
            let fits = |mv| PlainPit::new(&pit).after(turn.block, mv).is_some();
            let has_room = moves.placements.iter().any(|placement| fits(placement.mv));
            assert!(fits(answer(turn, 1)) || !has_room, "{pit}");
        }
    }
    assert!(lowered > 20, "{lowered}");
}

#[test]
#[should_panic(expected = "another floor")]
fn a_placement_for_another_floor_is_refused() {
    let [small, large] = ["3x3x6-flat", "4x4x6-flat"].map(|name| Case::named(name).unwrap());
    let placements = Placement::all(small.size.floor, &small.blocks[0]);
    Pit::empty(large.size).place(&placements[0]);
}

#[test]
fn a_network_reads_back_as_it_was_written() {
    let mut network = NetworkFile::default();
    network.replace_model(random_model(Floor { width: 3, depth: 2 }, 1, MAX_WEIGHT).into());
    network.replace_model(random_model(Floor { width: 8, depth: 8 }, 2, 1).into());
    assert!(network.to_string().parse() == Ok(network));
}

#[test]
fn the_network_covers_every_legal_pit_and_nothing_else() {
    let covers = |name: &str| {
        let case = Case::named(name).unwrap();
        SHIPPED.network(case.size, Some(&case.set)).is_some()
    };
    for (width, height) in (3..=6).flat_map(|width| (6..=12).map(move |height| (width, height))) {
        for set in ["simple", "flat", "basic", "extended", "tetris"] {
            assert!(covers(&format!("{width}x{width}x{height}-{set}")), "{width} {height} {set}");
        }
    }
    assert!(covers("10x1x20-tetris") && covers("10x1x10-classic"));
    assert!(!covers("7x7x8-flat") && !covers("4x4x20-flat") && !covers("4x4x8-3 3 1 #########"));
}

#[test]
fn the_belief_settles_on_the_set_in_play() {
    for name in [
        "5x5x12-simple",
        "5x5x12-flat",
        "5x5x12-basic",
        "5x5x12-extended",
        "10x1x20-classic",
        "5x5x12-3 3 1 #########",
    ] {
        let case = Case::named(name).unwrap();
        let mut agent = SHIPPED.clone().into_agent();
        let random = &mut random_stream(1, 0);
        for _ in 0..30 {
            let block = &case.blocks[random.random_range(0..case.blocks.len())];
            agent.observe(Turn { pit: &Pit::empty(case.size), block });
        }
        match &case.set {
            BlockSet::Custom(_) => assert_eq!(agent.believed_set(), None),
            named => assert_eq!(agent.believed_set(), Some(named)),
        }
    }
}

#[test]
fn the_bot_plans_for_a_part_of_a_set_only_once_the_rest_stays_away() {
    let case = Case::named("6x6x6-extended").unwrap();
    for drawn in [4, 9, 41] {
        for seed in 0..20 {
            let mut agent = SHIPPED.clone().into_agent();
            let random = &mut random_stream(seed, 0);
            for turn in 0..80 {
                let block = &case.blocks[40 - random.random_range(0..drawn)];
                agent.observe(Turn { pit: &Pit::empty(case.size), block });
                let planned = agent.next_blocks().len();
                let may_differ = drawn < 41 && turn < 79;
                assert!(planned == drawn || may_differ, "{planned} of {drawn} at turn {turn}");
            }
            assert_eq!(agent.believed_set(), Some(&BlockSet::Extended));
        }
    }
}

#[test]
fn the_network_gives_a_pit_the_same_risk_whatever_it_saw_before() {
    for name in ["6x6x6-extended", "10x1x10-classic"] {
        let case = Case::named(name).unwrap();
        let fresh = SHIPPED.network(case.size, Some(&case.set)).unwrap();
        let simulator = Simulator::new(&case);
        let mut used = fresh.clone();
        let mut ranked = Vec::new();
        for Position { pit, block } in simulator.positions(&mut fresh.clone(), 100) {
            let moves = &simulator.blocks[block];
            used.rank(&pit, moves, 16, &mut ranked);
            for candidate in &ranked {
                let after = moves.after(&pit, candidate.placement);
                assert_eq!(candidate.cost, fresh.clone().risk(&after));
            }
        }
    }
}

/// Advances by a millisecond each time it is read.
#[derive(Default)]
struct TickingClock {
    ticks: Cell<u64>,
}

impl Clock for TickingClock {
    fn spent(&self) -> Duration {
        self.ticks.set(self.ticks.get() + 1);
        Duration::from_millis(self.ticks.get())
    }
}

#[test]
fn the_search_takes_a_tenth_of_its_time_in_a_safe_pit_and_all_of_it_in_danger() {
    let clock_of = |ms| Limit::Time(Duration::from_millis(ms));
    let safe = format!("5 12 5 {}", ".".repeat(300));
    let slice = format!("{}###{}", "##.#.#.##".repeat(2), ".".repeat(15));
    let full_of_holes = format!("3 12 3 {}", slice.repeat(3));
    for network in [NetworkFile::default(), SHIPPED.network.clone()] {
        let settings = Settings { network, ..SHIPPED.clone() };
        assert_eq!(search_within(clock_of(4000), &settings, &safe, BASIC_BLOCK).1, 400);
        let depths = [1, 400, 60_000].map(|budget| {
            let (search, ticks) =
                search_within(clock_of(budget), &settings, &full_of_holes, BASIC_BLOCK);
            assert_eq!(ticks, budget);
            search.depth
        });
        assert!(depths[0] == 0 && depths.is_sorted_by(|a, b| a < b), "{depths:?}");
    }
}

/// One block that leaves the set open between basic and extended, and one that settles it.
const BASIC_BLOCK: &str = "2 2 2 ##...#.#";
const EXTENDED_BLOCK: &str = "3 2 1 #####.";

/// Returns the result, and how often the clock was read.
fn search_within(limit: Limit, settings: &Settings, pit: &str, block: &str) -> (SearchResult, u64) {
    let block = &Block::in_space(block.parse().unwrap());
    let mut agent = Settings { limit, ..settings.clone() }.into_agent();
    let clock = TickingClock::default();
    let (_, result) = agent.decide(Turn { pit: &pit.parse().unwrap(), block }, &clock);
    assert!(result.best.is_some());
    (result, clock.ticks.get())
}

#[test]
fn the_upload_spends_no_work_on_a_set_that_it_only_fears() {
    let empty = format!("3 8 3 {}", ".".repeat(72));
    let depth_for = |block| search_within(Limit::AS_UPLOADED, &SHIPPED, &empty, block).0.depth;
    assert_eq!(depth_for(BASIC_BLOCK), 0);
    assert!(depth_for(EXTENDED_BLOCK) > 0);
}

#[test]
fn a_slow_machine_is_stopped_by_the_uploads_backstop() {
    let slice = format!("{}###{}", "##.#.#.##".repeat(2), ".".repeat(15));
    let full_of_holes = format!("3 12 3 {}", slice.repeat(3));
    let ticks = |limit| search_within(limit, &SHIPPED, &full_of_holes, EXTENDED_BLOCK).1;
    assert!(ticks(Limit::AS_UPLOADED) > 20);
    assert_eq!(ticks(Limit::Work(Duration::from_millis(20))), 20);
}

#[test]
fn the_shortlist_seldom_drops_the_best_move_and_never_changes_a_score() {
    let case = Case::named("6x6x6-extended").unwrap();
    let simulator = Simulator::new(&case);
    let mut pruning = SHIPPED.heuristic(case.size, Some(&case.set));
    let mut plain = Heuristic::new(SHIPPED.weights.weights(case.size, Some(&case.set)));
    let mut dropped = 0;
    let mut dropped_alone = 0;
    let mut pruned = 0;
    for Position { pit, block } in simulator.positions(&mut plain, 1000) {
        let moves = &simulator.blocks[block];
        let [mut some, mut all] = [Vec::new(), Vec::new()];
        pruning.rank(&pit, moves, 16, &mut some);
        plain.rank(&pit, moves, 16, &mut all);
        let scores = plain.score_all(&pit, moves);
        for candidate in &some {
            assert_eq!(candidate.cost, -f64::from(scores[candidate.placement]));
        }
        pruned += usize::from(some.last().unwrap().cost > all.last().unwrap().cost);
        dropped += usize::from(some[0].cost > all[0].cost);
        pruning.rank(&pit, moves, 1, &mut some);
        dropped_alone += usize::from(some[0].cost > all[0].cost);
    }
    assert!(pruned > 20 && dropped < 20, "{pruned} pruned, and {dropped} lost the best move");
    assert!(dropped_alone < 50, "{dropped_alone} lost it where it alone was wanted");
}

//! The features. Each is one function that picks cells from a layer, and says how they count.

use super::layer::{when, Layer};
use crate::bot::simd::Lanes;

/// How the cells that a feature picks in all layers become one number.
#[derive(Clone, Copy)]
enum Count {
    /// Every cell counts. This is by far the slowest kind.
    Cells,
    /// A column counts once, however many of its cells are picked.
    Columns,
    /// A layer counts once.
    Layers,
    /// 1 if any cell is picked.
    Once,
}

impl Count {
    #[inline(always)]
    fn add<L: Lanes>(self, tally: L, picked: L) -> L {
        match self {
            Self::Cells => tally.plus(picked.count()),
            Self::Layers => tally.plus(when(picked, L::splat(1))),
            Self::Columns | Self::Once => tally | picked,
        }
    }

    #[inline(always)]
    fn finish<L: Lanes>(self, tally: L) -> L {
        match self {
            Self::Cells | Self::Layers => tally,
            Self::Columns => tally.count(),
            Self::Once => when(tally, L::splat(1)),
        }
    }
}

const MOVE: bool = true;

/// Defines the functions, the lists of what they are, and the code that tallies them all. A feature
/// tells of the pit that a move leaves, unless it is `of MOVE`. The search adds those up along a line.
macro_rules! features {
    ($($(#[doc = $meaning:literal])* fn $name:ident($layer:ident) -> $count:ident $(of $subject:ident)? $body:block)*) => {
        $(#[inline(always)] fn $name<L: Lanes>($layer: &Layer<L>) -> L $body)*

        pub const FEATURE_COUNT: usize = [$(stringify!($name)),*].len();
        pub const FEATURE_NAMES: [&str; FEATURE_COUNT] = [$(stringify!($name)),*];
        pub const IS_OF_MOVE: [bool; FEATURE_COUNT] = [$(false $(| $subject)?),*];
        #[cfg(feature = "lab")]
        const DETAILS: [(&str, Count); FEATURE_COUNT] = [$((concat!($($meaning),*), Count::$count)),*];

        /// A feature that weighs 0 costs only a branch, which is always predicted.
        #[inline(always)]
        pub fn tally_layer<L: Lanes>(tallies: &mut [L; FEATURE_COUNT], weights: &[i16; FEATURE_COUNT], layer: &Layer<L>) {
            let mut i = 0;
            $(
                if weights[i] != 0 {
                    tallies[i] = Count::$count.add(tallies[i], $name(layer));
                }
                i += 1;
            )*
            let _ = i; // Else a lint objects to the last increment.
        }

        /// Written out for each feature, as a loop this long is not unrolled, and is a fifth slower.
        #[inline(always)]
        pub fn weigh<L: Lanes>(tallies: &[L; FEATURE_COUNT], weights: &[i16; FEATURE_COUNT], scores: &mut [i32]) {
            let mut sums = [L::splat(0); 2];
            let mut i = 0;
            $(
                if weights[i] != 0 {
                    sums = Count::$count.finish(tallies[i]).add_weighted(weights[i], sums);
                }
                i += 1;
            )*
            let _ = i; // Else a lint objects to the last increment.
            L::store(sums, scores);
        }
    };
}

/// What a feature counts, in the words of its comment.
#[cfg(feature = "lab")]
pub fn feature_meaning(feature: usize) -> &'static str {
    DETAILS[feature].0.trim()
}

/// A feature's count, from its tally.
#[cfg(feature = "lab")]
#[inline(always)]
pub fn finish_tally<L: Lanes>(feature: usize, tally: L) -> L {
    DETAILS[feature].1.finish(tally)
}

features! {
    /// The layers up to the new block's highest cube, counted after any clear.
    fn landing_height(layer) -> Layers of MOVE {
        layer.block_shadow
    }

    /// The cells in and under the new block.
    fn block_shadow(layer) -> Cells of MOVE {
        layer.block_shadow
    }

    /// The layers up to the highest cube.
    fn stack_height(layer) -> Layers {
        layer.solid
    }

    /// Columns that reach the rim.
    fn headroom_0(layer) -> Columns {
        layer.at_headroom(0, layer.solid)
    }

    /// Columns with room for one more cube at most.
    fn headroom_1(layer) -> Columns {
        layer.at_headroom(1, layer.solid)
    }

    /// Empty cells with a cube anywhere above them.
    fn holes(layer) -> Cells {
        layer.holes
    }

    /// Columns with a hole.
    fn hole_columns(layer) -> Columns {
        layer.holes
    }

    /// Layers with an empty cell that has a cube anywhere above it.
    fn hole_layers(layer) -> Layers {
        layer.holes
    }

    /// Cubes with an empty cell anywhere below them.
    fn cover(layer) -> Cells {
        layer.filled & layer.over_holes
    }

    /// Layers with a cube above a hole.
    fn cover_layers(layer) -> Layers {
        layer.filled & layer.over_holes
    }

    /// Layers that cover a hole and have one too.
    fn locked_layers(layer) -> Layers {
        when(layer.holes, layer.filled & layer.over_holes)
    }

    /// Open cells in the layers that have a hole.
    fn wasted_cells(layer) -> Cells {
        when(layer.holes, layer.open)
    }

    /// How far each column lies below its highest neighbour, summed.
    fn slopes(layer) -> Cells {
        layer.open & layer.beside(layer.solid)
    }

    /// Columns beside one that is at least two higher.
    fn cliffs(layer) -> Columns {
        layer.open & layer.beside(layer.solid_above)
    }

    /// How far each column lies below both a neighbour along x and one along z, summed.
    /// A wall is as high as the stack.
    fn nooks(layer) -> Cells {
        let [west, east, north, south] = layer.closed_sides;
        layer.open & (west | east) & (north | south)
    }

    /// How far each column lies below two opposite neighbours, summed.
    /// A wall is as high as the stack.
    fn trenches(layer) -> Cells {
        let [west, east, north, south] = layer.closed_sides;
        layer.open & (west & east | north & south)
    }

    /// How far each column lies below all four neighbours, summed.
    /// A wall is as high as the stack.
    fn wells(layer) -> Cells {
        let [west, east, north, south] = layer.closed_sides;
        layer.open & (west & east) & (north & south)
    }

    /// Columns at least two below all four neighbours. A wall is as high as the stack.
    fn deep_wells(layer) -> Columns {
        wells(layer).and_not(layer.solid_below)
    }

    /// Columns higher than all their neighbours.
    fn peaks(layer) -> Columns {
        layer.solid.and_not(layer.beside(layer.solid))
    }

    /// Open cells along a wall.
    fn open_edges(layer) -> Cells {
        let [west, east, north, south] = layer.grid.walls;
        layer.open & (west | east | north | south)
    }

    /// Whether two neighbours below the top are level.
    fn has_level_pair(layer) -> Once {
        layer.ground() & layer.beside(layer.ground())
    }

    /// Whether the surface steps up by one towards lower x or z.
    fn has_step_back(layer) -> Once {
        let [west, _, north, _] = layer.grid.neighbours(layer.solid.and_not(layer.solid_above));
        layer.ground() & (west | north)
    }

    /// Whether the surface steps up by one towards higher x or z.
    fn has_step_forth(layer) -> Once {
        let [_, east, _, south] = layer.grid.neighbours(layer.solid.and_not(layer.solid_above));
        layer.ground() & (east | south)
    }

    /// Whether the surface steps up by two towards lower x or z.
    fn has_cliff_back(layer) -> Once {
        let [west, _, north, _] = layer.grid.neighbours(layer.solid_above.and_not(layer.solid_two_above));
        layer.ground() & (west | north)
    }

    /// Whether the surface steps up by two towards higher x or z.
    fn has_cliff_forth(layer) -> Once {
        let [_, east, _, south] = layer.grid.neighbours(layer.solid_above.and_not(layer.solid_two_above));
        layer.ground() & (east | south)
    }

    /// Runs of empty cells along x, in the stack's layers.
    fn row_transitions(layer) -> Cells {
        layer.empty.and_not(layer.empty_sides[0])
    }

    /// Runs of empty cells along z, in the stack's layers.
    fn depth_transitions(layer) -> Cells {
        layer.empty.and_not(layer.empty_sides[2])
    }

    /// Runs of holes in a column.
    fn column_transitions(layer) -> Cells {
        layer.holes & layer.filled_above
    }

    /// As `wells`, without the lowest cell of each.
    fn well_depths(layer) -> Cells {
        deep_wells(layer)
    }

    /// Empty cells below the top of the stack, with a cube or a wall on all four sides.
    fn shafts(layer) -> Cells {
        let [west, east, north, south] = layer.empty_sides;
        layer.empty.and_not(west | east | north | south)
    }

    /// Empty cells below the top of the stack, with a cube or a wall on all four sides
    /// and an empty cell right under them.
    fn shafts_2_deep(layer) -> Cells {
        layer.over_empty(1, shafts(layer))
    }

    /// Shaft cells right above two empty cells.
    fn shafts_3_deep(layer) -> Cells {
        layer.over_empty(2, shafts(layer))
    }

    /// Shaft cells right above four empty cells.
    fn shafts_5_deep(layer) -> Cells {
        layer.over_empty(4, shafts(layer))
    }

    /// The new block's cubes that did not clear.
    fn block_cubes(layer) -> Cells of MOVE {
        layer.block
    }

    /// Columns with room for two more cubes at most.
    fn headroom_2(layer) -> Columns {
        layer.at_headroom(2, layer.solid)
    }

    /// Columns with room for three more cubes at most.
    fn headroom_3(layer) -> Columns {
        layer.at_headroom(3, layer.solid)
    }

    /// Open cells in the layers that cover a hole.
    fn digging_cells(layer) -> Cells {
        when(layer.filled & layer.over_holes, layer.open)
    }

    /// Level squares of 2 x 2 columns below the top.
    fn level_squares(layer) -> Columns {
        let pairs = layer.ground() & layer.grid.neighbours(layer.ground())[0];
        pairs & layer.grid.neighbours(pairs)[2]
    }

    /// Columns below the top, between two of their own height.
    fn level_lines(layer) -> Columns {
        let [west, east, north, south] = layer.grid.neighbours(layer.ground());
        layer.ground() & (west & east | north & south)
    }

    /// Columns at least two below two opposite neighbours.
    fn deep_trenches(layer) -> Columns {
        trenches(layer).and_not(layer.solid_below)
    }

    /// Open cells with a higher column or a wall on three sides or more.
    fn dead_ends(layer) -> Cells {
        nooks(layer) & trenches(layer)
    }

    /// Open cells in a corner of the pit.
    fn open_corners(layer) -> Cells {
        let [west, east, north, south] = layer.grid.walls;
        layer.open & (west | east) & (north | south)
    }

    /// Layers with a hole that lies two or more below the top of its column.
    fn buried_layers(layer) -> Layers {
        layer.holes & layer.solid_two_above
    }
}

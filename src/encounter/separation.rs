//! Separating overlapping circles in linear time, with a uniform grid.

use bevy::math::DVec2;

/// The minimum cell size. A body with a radius of up to half of it overlaps only neighbouring
/// cells.
const CELL_SIZE: f64 = 1.4;
/// Up to this many bodies, testing every pair is faster than a grid.
const MAX_BRUTE_FORCE: usize = 12;
/// The maximum number of bodies tested per row of three cells. Denser groups take several ticks.
const MAX_ROW_BODIES: usize = 24;
/// Large bodies are tested against all others. Any above this count use the grid and overlap more.
const MAX_LARGE_BODIES: usize = 128;
/// The overlap that is ignored, so that a crowd stops moving.
const TOLERANCE: f64 = 0.01;
const MAX_PUSH: f64 = 0.25;

#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub position: DVec2,
    pub radius: f64,
    pub weight: f64,
    pub slot: usize,
}

impl Body {
    /// Returns the displacement of this body caused by `other`.
    #[inline]
    fn compute_push(&self, other: &Self) -> DVec2 {
        let offset = self.position - other.position;
        let reach = self.radius + other.radius - TOLERANCE;
        let squared = offset.length_squared();
        if squared >= reach * reach || self.slot == other.slot {
            return DVec2::ZERO;
        }
        let distance = squared.sqrt();
        let away = match () {
            _ if distance > 1e-9 => offset / distance,
            _ if self.slot < other.slot => DVec2::new(0.6, 0.8),
            _ => DVec2::new(-0.6, -0.8),
        };
        let share = if self.weight >= 1e9 {
            0.0
        } else {
            other.weight / (self.weight + other.weight)
        };
        away * ((reach + TOLERANCE - distance) * share)
    }
}

/// Scratch buffers shared by all fights in a world.
#[derive(Default)]
pub(super) struct Crowd {
    small: Vec<Body>,
    large: Vec<Body>,
    sorted: Vec<Body>,
    starts: Vec<u32>,
}

impl Crowd {
    pub fn clear(&mut self) {
        self.small.clear();
        self.large.clear();
    }

    #[inline]
    pub fn add_body(&mut self, body: Body) {
        if body.radius <= CELL_SIZE / 2.0 || self.large.len() >= MAX_LARGE_BODIES {
            &mut self.small
        } else {
            &mut self.large
        }
        .push(body);
    }

    /// Calls `push` with the fighter index and displacement of each body that overlaps another.
    pub fn separate_bodies(&mut self, mut push: impl FnMut(usize, DVec2)) {
        let mut apply = |body: &Body, total: DVec2| {
            if total != DVec2::ZERO {
                push(body.slot, total.clamp_length_max(MAX_PUSH));
            }
        };
        let sum_pushes = |body: &Body, others: &[Body]| -> DVec2 {
            others.iter().map(|other| body.compute_push(other)).sum()
        };
        let uses_grid = self.small.len() > MAX_BRUTE_FORCE;
        let ungridded = if uses_grid { &[][..] } else { &self.small };
        for body in self.large.iter().chain(ungridded) {
            let total = sum_pushes(body, &self.large) + sum_pushes(body, &self.small);
            apply(body, total);
        }
        if !uses_grid {
            return;
        }

        let grid = Grid::from_bodies(&self.small);
        self.sort_bodies(&grid);
        for body in &self.sorted {
            let centre = grid.find_bucket(body.position);
            let mut total = sum_pushes(body, &self.large);
            for row in [centre - grid.width, centre, centre + grid.width] {
                let bodies =
                    &self.sorted[self.starts[row - 1] as usize..self.starts[row + 2] as usize];
                total += sum_pushes(body, &bodies[..bodies.len().min(MAX_ROW_BODIES)]);
            }
            apply(body, total);
        }
    }

    /// Counting sort by bucket. Afterwards, `starts[bucket]` is the index of the bucket's first
    /// body.
    fn sort_bodies(&mut self, grid: &Grid) {
        self.starts.clear();
        self.starts.resize(grid.width * grid.height + 1, 0);
        for body in &self.small {
            self.starts[grid.find_bucket(body.position)] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.small.len(), Body::default());
        for body in self.small.iter().rev() {
            let start = &mut self.starts[grid.find_bucket(body.position)];
            *start -= 1;
            self.sorted[*start as usize] = *body;
        }
    }
}

/// Square cells in row-major order, with an empty border so that every body has eight neighbour
/// cells.
struct Grid {
    corner: DVec2,
    cell: f64,
    width: usize,
    height: usize,
}

impl Grid {
    /// Enlarges the cells if `bodies` are sparse, to keep the cell count proportional to their
    /// number.
    fn from_bodies(bodies: &[Body]) -> Self {
        let extend = |(low, high): (DVec2, DVec2), body: &Body| {
            (low.min(body.position), high.max(body.position))
        };
        let (corner, far) = bodies.iter().fold((DVec2::MAX, DVec2::MIN), extend);
        let size = far - corner + CELL_SIZE;
        let cell = CELL_SIZE.max((size.x * size.y / (8 * bodies.len()) as f64).sqrt());
        Self {
            corner,
            cell,
            width: (size.x / cell) as usize + 3,
            height: (size.y / cell) as usize + 3,
        }
    }

    #[inline]
    fn find_bucket(&self, position: DVec2) -> usize {
        let cells = (position - self.corner) / self.cell;
        (cells.y as usize + 1) * self.width + cells.x as usize + 1
    }
}

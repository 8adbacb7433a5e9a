//! What a pool stores about each particle: only what its emitter uses.

use motefx_effect::Value;
use motefx_effect::param::Kind;

use super::fields::Limit;
use super::frames::{FRAME_COLOR, FRAME_NUMBERS};
use super::{Field, Fields, FrameColumns, Role};
use crate::time::{TickNumber, Time};

/// When it was born, in units. Times wrap, so only differences between them mean anything.
pub const BORN: usize = 0;
/// When it dies.
pub const END: usize = 1;
/// What all its randomness is drawn from.
pub const KEY: usize = 2;
/// The low half of its id.
pub const SERIAL: usize = 3;
/// Three columns. They keep what it was born with if its path has a closed form, and are stepped otherwise.
pub const POSITION: usize = 4;
/// Three columns, likewise.
pub const VELOCITY: usize = 7;
/// How many those are.
pub const ALWAYS: usize = 10;

/// A value that a particle keeps from birth. It has columns only if it cannot be drawn again from the key.
#[derive(Clone, Copy, Debug)]
pub struct Kept {
    pub field: Field,
    pub column: Option<usize>,
}

/// A look that has columns, which are filled at birth.
#[derive(Clone, Copy, Debug)]
pub struct StoredLook {
    pub field: Field,
    pub column: usize,
    pub kind: Kind,
    /// Whether a parent's size multiplies it, or a parent's colour if it is a colour.
    pub inherited: bool,
}

/// The first column of each thing that is recorded about collisions.
#[derive(Clone, Copy, Debug)]
pub struct ContactColumns {
    /// How many impacts it has had. If it is [`Self::STUCK`], the bits between hold the place of that collider.
    pub hits: usize,
    /// The age at which it came to rest and stopped turning.
    pub rest_age: usize,
    /// The age at its latest impact, where that was, and the normal there.
    pub age: usize,
    pub position: usize,
    pub normal: usize,
}

impl ContactColumns {
    pub const COLLIDER_SHIFT: u32 = 23;
    pub const COUNT: i32 = (1 << Self::COLLIDER_SHIFT) - 1;
    pub const STUCK: i32 = 1 << 30;
    /// Set on the CPU while its steps would change nothing.
    pub const ASLEEP: i32 = i32::MIN;
}

// An emitter's colliders are its modules and the game's, which are fewer.
const _: () =
    assert!((2 * motefx_effect::limits::MODULES) << ContactColumns::COLLIDER_SHIFT <= ContactColumns::STUCK as usize);

/// A ring of a particle's latest impacts, for its trail to go through. Each is an age and a position.
#[derive(Clone, Copy, Debug)]
pub struct Impacts {
    pub column: usize,
    pub count: usize,
}

impl Impacts {
    /// The first of the four columns of a particle's impact with this number.
    pub fn column_of(&self, number: u32) -> usize {
        self.column + 4 * (number as usize % self.count)
    }
}

/// A ring of past positions. Sample `n` is taken at tick `n * stride` into place `n % samples`.
#[derive(Clone, Copy, Debug)]
pub struct History {
    pub column: usize,
    pub samples: usize,
    pub stride: i64,
    /// The time from one sample to the next, and how far back the trail reaches.
    pub interval: Time,
    pub duration: Time,
}

impl History {
    /// The first column of the sample that this tick takes, if it takes one.
    #[inline]
    pub fn column_at(&self, tick: TickNumber) -> Option<usize> {
        tick.among_every(self.stride).map(|sample| self.column + 3 * sample.rem_euclid(self.samples as i64) as usize)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub count: usize,
    /// How many of the first of them drawing reads.
    pub drawn: usize,
    /// Its position when the tick began. Drawing goes along the line from there.
    pub previous: Option<usize>,
    /// The lifetime that it was given, where something can end it sooner.
    pub life: Option<usize>,
    pub contact: Option<ContactColumns>,
    pub frame: Option<FrameColumns>,
    pub history: Option<History>,
    /// What a cap goes by. It is [`SERIAL`] except for a child, whose id is a hash. On the GPU a child's holds the time
    /// at which it is retired.
    pub birth_number: usize,
    /// Which unbroken stretch of its ribbon it belongs to. For a child it is a hash of its parent.
    pub strand: Option<usize>,
    pub impacts: Option<Impacts>,
    /// The last velocity that it was seen to have, where it is drawn by that and may have none.
    pub heading: Option<usize>,
    /// The emitter's scale at its birth, where that changes and it stays behind.
    pub birth_scale: Option<usize>,
    /// What the start of its group gives to children within that: its emitter's turn, and then the start's scale. Each is
    /// within its frame, if that is the start's.
    pub start: Option<usize>,
    /// How many metres it had gone by the start of the latest tick, and then by its end.
    pub travel: Option<usize>,
    /// Where each path that has a frame last put it.
    pub path_places: Vec<usize>,
    pub looks: Vec<StoredLook>,
}

impl Columns {
    pub fn new() -> Self {
        Self { count: ALWAYS, drawn: ALWAYS, birth_number: SERIAL, ..Self::default() }
    }

    /// The first column of each place in pool space that a particle stores.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let samples =
            self.history.iter().flat_map(|history| (0..history.samples).map(|sample| history.column + 3 * sample));
        let impacts =
            self.impacts.iter().flat_map(|impacts| (0..impacts.count).map(|impact| impacts.column + 4 * impact + 1));
        let own = [POSITION].into_iter().chain(self.previous).chain(self.contact.map(|contact| contact.position));
        let own = own.chain(self.path_places.iter().copied()).filter(|_| self.frame.is_none());
        let frames = self.frame.iter().flat_map(|frame| (frame.before..=frame.after).step_by(frame.width));
        own.chain(frames).chain(samples).chain(impacts)
    }

    /// How many of the first of them are kept from one tick to the next. The place and the normal of an impact are not.
    #[inline]
    pub fn lasting(&self) -> usize {
        self.contact
            .filter(|contact| cfg!(not(web_package)) && contact.position + 6 == self.count)
            .map_or(self.count, |contact| contact.position)
    }

    /// Adds `width` columns, and returns the first.
    pub fn add(&mut self, width: usize) -> usize {
        self.count += width;
        self.count - width
    }

    /// Compiles a look, and gives it columns if it is keyed, bound or inherited.
    pub fn keep(&mut self, value: &Value, kind: Kind, limit: Limit, inherited: bool, fields: &mut Fields<'_>) -> Kept {
        let field = fields.add(value, kind, limit);
        let column = (inherited || value.is_animated()).then(|| self.add(kind.components()));
        self.looks.extend(column.map(|column| StoredLook { field, column, kind, inherited }));
        Kept { field, column }
    }

    pub fn add_frame(&mut self, role: &Role) -> FrameColumns {
        let width = if role.follows_color { FRAME_NUMBERS } else { FRAME_COLOR };
        let before = self.add(width);
        let after = if role.follows { self.add(width) } else { before };
        FrameColumns { before, after, width, parent: role.attached_to.map(|_| self.add(3)) }
    }

    pub fn add_contact(&mut self) -> ContactColumns {
        ContactColumns {
            rest_age: self.add(1),
            hits: self.add(1),
            age: self.add(1),
            position: self.add(3),
            normal: self.add(3),
        }
    }
}

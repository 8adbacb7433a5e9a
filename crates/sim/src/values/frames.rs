//! The frame that a child takes from its parent particle, and where that lies among the effect's spaces.

use glam::Vec3;

use crate::pose::{Pose, Quat};

/// A frame is a row of numbers, and these are the first of its position, quaternion, scale and colour.
pub const FRAME_POSITION: usize = 0;
pub const FRAME_TURN: usize = 3;
pub const FRAME_SCALE: usize = 7;
pub const FRAME_COLOR: usize = 10;
pub const FRAME_NUMBERS: usize = 14;

/// The columns of a particle whose own position and velocity are within a frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameColumns {
    /// The frame at the start and the end of its part of the latest tick. They are one if it never changes.
    pub before: usize,
    pub after: usize,
    /// How many of a frame's numbers are stored. The colour is left out unless it is followed.
    pub width: usize,
    /// An attached particle's parent: its key, its serial, and on the GPU its slot.
    pub parent: Option<usize>,
}

/// How an emitter's particles depend on those of its parents.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    /// Whether they are born in a frame that a parent gives. A plain sub-emitter's are only put at its event.
    pub inherits_frame: bool,
    pub own_clock: bool,
    /// The place of the emitter whose particles they are attached to.
    pub attached_to: Option<usize>,
    /// Whether they are not attached, but keep the place of their event for their modules to act about.
    pub keeps_origin: bool,
    /// Whether they take a parent's rotation, and its scale.
    pub turns: bool,
    pub scales: bool,
    /// Whether any part of their frame changes after birth, and whether their colour is such a part.
    pub follows: bool,
    pub follows_color: bool,
    pub ends_with_parent: bool,
    /// Whether the turn and the scale that their group was started with are those of their frame, and change with it.
    pub start_is_frame: [bool; 2],
}

impl Role {
    /// Whether each particle stores its frame.
    pub fn is_framed(&self) -> bool {
        self.attached_to.is_some() || self.keeps_origin
    }
}

/// The spaces of an emitter that inherits a frame.
#[derive(Clone, Debug)]
pub struct ChildSpaces {
    /// An attached emitter's pool space is its parent's.
    pub origin_from_parent: Pose,
    /// The position and rotation of a frame that takes neither from the parent.
    pub position: Vec3,
    pub turn: Quat,
    /// The turn in the world of the innermost group that holds its parents too.
    pub shared_turn: Quat,
    /// From the space that the started item is in to the frame, and from the emitter to that space.
    pub frame_from_outer: Pose,
    pub outer_from_emitter: Pose,
}

impl ChildSpaces {
    pub const IDENTITY: Self = Self {
        origin_from_parent: Pose::IDENTITY,
        position: Vec3::ZERO,
        turn: Quat::NONE,
        shared_turn: Quat::NONE,
        frame_from_outer: Pose::IDENTITY,
        outer_from_emitter: Pose::IDENTITY,
    };
}

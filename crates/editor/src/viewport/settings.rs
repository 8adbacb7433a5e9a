//! The viewport's switches.

use serde::{Deserialize, Serialize};

use crate::commands::Command;
use crate::icons;
use crate::preview::Processor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tool {
    Select,
    #[default]
    Move,
    Rotate,
    Scale,
}

impl Tool {
    pub(super) const ALL: [(Self, &str, Command); 4] = [
        (Self::Select, icons::SELECT, Command::SelectTool),
        (Self::Move, icons::MOVE, Command::MoveTool),
        (Self::Rotate, icons::ROTATE, Command::RotateTool),
        (Self::Scale, icons::SCALE, Command::ScaleTool),
    ];

    pub(super) fn of(command: Command) -> Option<Self> {
        Self::ALL.iter().find(|(.., its)| *its == command).map(|(tool, ..)| *tool)
    }
}

/// The choices that are remembered from one day to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewSettings {
    pub grid: bool,
    pub figure: bool,
    pub gizmos: bool,
    pub snap: bool,
    pub tool: Tool,
    pub processor: Processor,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self { grid: true, figure: false, gizmos: true, snap: false, tool: Tool::Move, processor: Processor::Automatic }
    }
}

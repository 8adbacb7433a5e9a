//! Everything that menus, shortcuts and the palette can ask for.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

macro_rules! commands {
    ($($name:ident $label:literal $($modifiers:ident + $key:ident)*,)+) => {
        /// Something that the editor can be asked to do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Command {
            $(#[doc = $label] $name,)+
        }

        impl Command {
            /// Every command.
            pub const ALL: &[Self] = &[$(Self::$name,)+];

            /// Its name in a menu.
            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)+
                }
            }

            /// Its shortcuts. Menus show the first.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self {
                    $(Self::$name => const { &[$(KeyboardShortcut::new($modifiers, Key::$key),)*] },)+
                }
            }
        }
    };
}

commands! {
    New "New" CTRL + N,
    Open "Open…" CTRL + O,
    BrowsePresets "Browse presets…" CTRL_SHIFT + O,
    Import "Import…" CTRL + I,
    ImportFromFolder "Import from a folder…",
    Save "Save" CTRL + S,
    SaveAs "Save as…" CTRL_SHIFT + S,
    SaveAsPreset "Save to my presets",
    Export "Export as one file…" CTRL + E,
    ExportWithFolder "Export with an assets folder…" CTRL_SHIFT + E,
    ExportToPack "Export to a pack…",
    ToggleLiveLink "Live link to the export",
    Bake "Bake sprites…" CTRL + B,
    CloseTab "Close tab" CTRL + W,
    NextTab "Next tab" CTRL + PageDown CTRL + Tab,
    PreviousTab "Previous tab" CTRL + PageUp CTRL_SHIFT + Tab,
    Quit "Quit" CTRL + Q,

    Undo "Undo" CTRL + Z,
    Redo "Redo" CTRL_SHIFT + Z CTRL + Y,
    Cut "Cut" CTRL + X,
    Copy "Copy" CTRL + C,
    Paste "Paste" CTRL + V,
    Duplicate "Duplicate" CTRL + D,
    Delete "Delete" PLAIN + Delete PLAIN + Backspace,
    SelectAll "Select all" CTRL + A,
    Rename "Rename" PLAIN + F2,
    FindField "Find a setting" CTRL + F,
    Palette "Command palette…" CTRL + K CTRL + P CTRL_SHIFT + P,

    AddEmitter "Add emitter…" SHIFT + A,
    AddModule "Add module…" SHIFT + M,
    AddPart "Add an effect as a part…",
    Group "Group" CTRL + G,
    Ungroup "Ungroup" CTRL_SHIFT + G,
    MakePart "Make this a reusable part…",
    OpenPart "Open part",
    Unpack "Unpack",
    ToggleHidden "Hide or show" SHIFT + H,
    ToggleLocked "Lock" SHIFT + L,
    Unlink "Unlink from parent",
    MoveUp "Move up" CTRL + ArrowUp,
    MoveDown "Move down" CTRL + ArrowDown,
    Reroll "Reroll seed" SHIFT + R,
    EffectSettings "Effect settings" CTRL + Comma,
    Rescale "Scale or retime effect…",

    Recolor "Recolour…" SHIFT + C,
    RecolorSelection "Recolour the selection…",
    NewVariant "Make a variant",
    OpenBase "Open the base",
    ChooseBase "Choose the base…",
    RevertOverrides "Revert all overrides",
    PushOverrides "Push all overrides to the base",
    DetachVariant "Detach from the base",

    OpenProject "Open a project…",
    CloseProject "Close the project",
    ToggleProject "Project files" PLAIN + P,
    FindUses "Where is this effect used?",
    MoveFile "Rename or move this effect…",
    CheckProject "Check what has changed",
    PackProject "Pack what has changed",
    BakeProject "Bake what has changed",
    UndoBuild "Undo the last pack or bake",

    ToggleMaterialGraph "Material graph" PLAIN + M,
    AddNode "Add node…" SHIFT + N,
    ConvertToGraph "Convert to a graph",
    RemoveGraph "Remove the graph",
    RenderTexture "Render to a texture…",
    SaveMaterial "Save the material as…",
    OpenMaterial "Open the shared material",
    UnshareMaterial "Copy the material here",

    TogglePlay "Play or pause" PLAIN + Space,
    Restart "Go to start" PLAIN + Home,
    GoToEnd "Go to end" PLAIN + End,
    StepBack "Previous frame" PLAIN + ArrowLeft,
    StepForward "Next frame" PLAIN + ArrowRight,
    PreviousKey "Previous key" SHIFT + ArrowLeft,
    NextKey "Next key" SHIFT + ArrowRight,
    ToggleLoop "Loop playback" PLAIN + L,
    AddCue "Add a cue at the playhead" PLAIN + C,
    FocusKeys "Go to the keys" PLAIN + K,
    FocusBars "Go to the bars or the cues" PLAIN + B,
    ToggleGraph "Graph view",
    AddSound "Add a sound at the playhead…" SHIFT + S,
    ChooseSound "Choose the cue's sound…",
    ToggleSound "Play sounds",

    AddMannequin "Add the mannequin",
    AddModel "Add a character or a prop…",
    AddLevel "Add a level…",
    AttachEffect "Attach the effect to a bone…",
    AttachSelection "Attach the selection to a bone…",
    EmitFromSkin "Emit from the skin",
    NightSky "Night",
    DaySky "Daylight",

    CompareWithSaved "Compare with the saved file",
    TakeSnapshot "Take a snapshot",
    CompareWithSnapshot "Compare with the snapshot",
    CompareWithTab "Compare with another tab…",
    ToggleWipe "Compare by a wipe",
    ShowSeeds "Grid of seeds",
    WriteVideo "Write a video…" CTRL_SHIFT + B,

    FrameAll "Frame all" PLAIN + F,
    ViewFront "Front view" PLAIN + Num1,
    ViewSide "Side view" PLAIN + Num3,
    ViewTop "Top view" PLAIN + Num7,
    ToggleProjection "Perspective or orthographic" PLAIN + Num5,
    SaveCamera "Save this view in the effect",
    SelectTool "Select tool" PLAIN + Q,
    MoveTool "Move tool" PLAIN + W,
    RotateTool "Rotate tool" PLAIN + E,
    ScaleTool "Scale tool" PLAIN + R,
    FocusHandles "Go to the handles" PLAIN + J,
    TogglePixelArt "Pixel art",
    ToggleGrid "Grid" PLAIN + G,
    ToggleGizmos "Gizmos and handles" PLAIN + H,
    BackgroundImage "Background image…",
    ToggleEmitters "Emitter list",
    ToggleInspector "Inspector",
    ToggleTimeline "Timeline",
    ResetLayout "Reset layout",
    ZoomIn "Larger interface" CTRL + Plus CTRL + Equals CTRL_SHIFT + Plus,
    ZoomOut "Smaller interface" CTRL + Minus,
    ZoomReset "Actual size" CTRL + Num0,

    Shortcuts "Keyboard shortcuts" PLAIN + F1,
    ShowLog "Show the log file",
    About "About MoteFX",
}

impl Command {
    /// The command that an input event asks for.
    pub(crate) fn for_event(event: &Event) -> Option<Self> {
        match event {
            Event::Copy => Some(Self::Copy),
            Event::Cut => Some(Self::Cut),
            Event::Key { key, pressed: true, modifiers, .. } => Self::ALL.iter().copied().find(|command| {
                let mut shortcuts = command.shortcuts().iter();
                shortcuts.any(|shortcut| shortcut.logical_key == *key && modifiers.matches_exact(shortcut.modifiers))
            }),
            _ => None,
        }
    }

    /// Its first shortcut as this system writes it, or nothing.
    pub(crate) fn shortcut_text(self, ctx: &Context) -> String {
        let text = self.shortcuts().first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default();
        text.replace("Comma", ",").replace("Plus", "+").replace("Minus", "−")
    }
}

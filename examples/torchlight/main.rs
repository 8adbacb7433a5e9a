//! A small game with its own wgpu pass and depth buffer: `cargo run --release --example torchlight`.
//!
//! A torch is carried round a ring of pillars. Click the ground for an explosion, and press Up or Down for the torch's
//! heat.

mod game;
mod painter;

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use game::Game;
use painter::Painter;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

struct App {
    game: Game,
    screen: Option<(Arc<Window>, Painter)>,
    cursor: [f32; 2],
    last_frame: Instant,
    outcome: Result,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        let attributes = Window::default_attributes().with_inner_size(LogicalSize::new(960, 540));
        let window = Arc::new(events.create_window(attributes.with_title(self.game.title()))?);
        self.screen = Some((window.clone(), Painter::new(window)?));
        Ok(())
    }

    fn handle(&mut self, event: WindowEvent) -> Result {
        let Some((window, painter)) = &mut self.screen else { return Ok(()) };
        let viewpoint = game::viewpoint(window.inner_size().into());
        match event {
            WindowEvent::CursorMoved { position, .. } => self.cursor = position.into(),
            WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } => {
                self.game.explode(viewpoint.ray(self.cursor))?;
            }
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                match event.logical_key {
                    Key::Named(NamedKey::ArrowUp) => self.game.stoke(0.2)?,
                    Key::Named(NamedKey::ArrowDown) => self.game.stoke(-0.2)?,
                    _ => {}
                }
                window.set_title(&self.game.title());
            }
            WindowEvent::RedrawRequested => {
                let before = std::mem::replace(&mut self.last_frame, Instant::now());
                self.game.advance((self.last_frame - before).as_secs_f64())?;
                painter.paint(&self.game, &viewpoint)?;
                window.request_redraw();
            }
            _ => {}
        }
        Ok(())
    }

    fn exit_on_error(&mut self, outcome: Result, events: &ActiveEventLoop) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = self.open(events);
        self.exit_on_error(outcome, events);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            return events.exit();
        }
        let outcome = self.handle(event);
        self.exit_on_error(outcome, events);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}

fn main() -> Result {
    let mut app =
        App { game: Game::new()?, screen: None, cursor: [0.0; 2], last_frame: Instant::now(), outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

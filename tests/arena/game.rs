//! A headless harness for the whole game, driven by synthetic window events.

use bevy::{
    input::{
        ButtonState,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
            RawGamepadButtonChangedEvent, RawGamepadEvent,
        },
        keyboard::{Key, KeyboardInput, NativeKey},
        mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    time::TimeUpdateStrategy,
    window::{PrimaryWindow, WindowEvent, WindowFocused, WindowResized},
};

use bevy_fray::{
    arena::{self, Menu, Origin, Screen, StartFight, settings::Settings, storage::Storage},
    content::Level,
    encounter::{EncounterState, Fighter},
};
use std::{rc::Rc, time::Duration};
use tempfile::TempDir;

use crate::{
    engine,
    texts::{self, Texts},
};

pub struct Game {
    pub app: App,
    pub directory: Rc<TempDir>,
    window: Entity,
    gamepad: Option<Entity>,
}

fn to_button_state(is_pressed: bool) -> ButtonState {
    if is_pressed {
        ButtonState::Pressed
    } else {
        ButtonState::Released
    }
}

impl Game {
    /// Starts on the title screen with no saves, at 60 frames per second.
    pub fn new() -> Self {
        Self::from_directory(Rc::new(tempfile::tempdir().unwrap()))
    }

    /// Quits, and starts again with the same saves.
    pub fn restart_app(mut self) -> Self {
        self.app.world_mut().write_message(AppExit::Success);
        self.run_frames(1);
        Self::from_directory(self.directory)
    }

    pub fn from_directory(directory: Rc<TempDir>) -> Self {
        let mut app = App::new();
        app.add_plugins(engine::create_headless_plugins())
            .insert_resource(Storage::in_directory(directory.path()))
            .add_plugins((arena::plugin, texts::plugin));
        app.finish();
        app.cleanup();
        let mut windows = app
            .world_mut()
            .query_filtered::<Entity, With<PrimaryWindow>>();
        let window = windows.single(app.world()).unwrap();
        let mut game = Self {
            app,
            directory,
            window,
            gamepad: None,
        };
        game.set_frame_rate(60);
        game.set_focus(true);
        game.run_frames(5);
        game
    }

    pub fn set_frame_rate(&mut self, frames_per_second: u32) {
        let frame = Duration::from_secs(1) / frames_per_second;
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    }

    pub fn run_frames(&mut self, count: u32) {
        for _ in 0..count {
            self.app.update();
        }
    }

    pub fn get_resource<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn get_ui_state(&self) -> (Screen, Menu) {
        (
            **self.get_resource::<State<Screen>>(),
            **self.get_resource::<State<Menu>>(),
        )
    }

    pub fn has_text(&self, needle: &str) -> bool {
        self.get_resource::<Texts>().find_center(needle).is_some()
    }

    /// Returns the centre of the text that matches `needle`, in window pixels. Panics if there is
    /// none.
    #[track_caller]
    pub fn locate_text(&self, needle: &str) -> Vec2 {
        let texts = self.get_resource::<Texts>();
        let Some(position) = texts.find_center(needle) else {
            panic!("text {needle:?} not found in {texts:?}");
        };
        position
    }

    /// Returns the bounds of the text that matches `needle`, in window pixels.
    pub fn get_text_rect(&self, needle: &str) -> Option<Rect> {
        self.get_resource::<Texts>()
            .find_text(needle)
            .map(|text| text.rect)
    }

    /// Returns the centre of every text that equals `text`.
    pub fn get_text_positions(&self, text: &str) -> Vec<Vec2> {
        self.get_resource::<Texts>().find_centers(text)
    }

    /// Scrolls at the window's centre until the text that matches `needle` is fully visible, and
    /// returns its centre.
    #[track_caller]
    pub fn scroll_to_text(&mut self, needle: &str) -> Vec2 {
        let window = Rect::from_corners(Vec2::ZERO, self.get_window_mut().size());
        for step in 0..24 {
            // egui omits most texts that are out of view, so search downwards and then upwards.
            let mut distance = if step < 12 { -120.0 } else { 120.0 };
            if let Some(text) = self.get_resource::<Texts>().find_text(needle) {
                let visible = text.clip_rect.intersect(window);
                if visible.contains(text.rect.min) && visible.contains(text.rect.max) {
                    return text.rect.center();
                }
                distance = visible.center().y - text.rect.center().y;
            }
            self.move_cursor(window.center());
            self.send_event(MouseWheel {
                unit: MouseScrollUnit::Pixel,
                x: 0.0,
                y: distance,
                window: self.window,
                phase: TouchPhase::Moved,
            });
            self.run_frames(15);
        }
        let text = self.get_resource::<Texts>().find_text(needle);
        panic!("{needle:?} is never visible in {window:?}: {text:?}");
    }

    /// Sets the window size in pixels and the UI scale, and runs frames until the layout is stable.
    pub fn resize_window(&mut self, width: f32, height: f32, ui_scale: f32) {
        self.get_window_mut().resolution.set(width, height);
        self.send_event(WindowResized {
            window: self.window,
            width,
            height,
        });
        self.app.world_mut().resource_mut::<Settings>().ui_scale = ui_scale;
        self.run_frames(6);
    }

    /// Runs frames until `condition` holds. Panics after a minute of game time.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        let deadline = self.get_resource::<Time<Real>>().elapsed() + Duration::from_secs(60);
        while !condition(self) {
            assert!(
                self.get_resource::<Time<Real>>().elapsed() < deadline,
                "timeout in UI state {:?}",
                self.get_ui_state()
            );
            self.run_frames(1);
        }
    }

    /// Runs frames until the results screen is laid out.
    #[track_caller]
    pub fn wait_for_results(&mut self) {
        self.wait_until(|game| game.get_ui_state().0 == Screen::Results);
        self.run_frames(3);
    }

    /// Starts the RON text `level` with seed 1.
    pub fn play_level(&mut self, level: &str) {
        let fight = StartFight::new(Level::from_ron(level).unwrap(), Origin::Shared);
        self.app.world_mut().write_message(StartFight {
            seed: Some(1),
            ..fight
        });
        self.run_frames(10);
    }

    pub fn get_encounter(&self) -> &EncounterState {
        let world = self.app.world();
        world
            .try_query::<&EncounterState>()
            .unwrap()
            .single(world)
            .unwrap()
    }

    pub fn get_hero(&self) -> &Fighter {
        self.get_encounter().get_hero().unwrap()
    }

    /// Sends `event` twice, as winit does: as its own message, and as a `WindowEvent`.
    fn send_event<E: Message + Clone + Into<WindowEvent>>(&mut self, event: E) {
        self.app
            .world_mut()
            .write_message::<WindowEvent>(event.clone().into());
        self.app.world_mut().write_message(event);
    }

    fn get_window_mut(&mut self) -> Mut<'_, Window> {
        self.app.world_mut().get_mut(self.window).unwrap()
    }

    pub fn move_cursor(&mut self, position: Vec2) {
        self.get_window_mut().set_cursor_position(Some(position));
        self.send_event(CursorMoved {
            window: self.window,
            position,
            delta: None,
        });
    }

    pub fn set_mouse_button(&mut self, button: MouseButton, is_pressed: bool) {
        self.send_event(MouseButtonInput {
            button,
            state: to_button_state(is_pressed),
            window: self.window,
        });
    }

    /// Moves the cursor to the text that matches `needle`, and presses the button in the same
    /// frame.
    #[track_caller]
    pub fn click_text(&mut self, needle: &str) {
        self.click_at(self.locate_text(needle));
    }

    pub fn click_at(&mut self, position: Vec2) {
        self.move_cursor(position);
        self.set_mouse_button(MouseButton::Left, true);
        self.run_frames(2);
        self.set_mouse_button(MouseButton::Left, false);
        self.run_frames(5);
    }

    pub fn set_key(&mut self, key_code: KeyCode, is_pressed: bool) {
        let name = format!("{key_code:?}").to_lowercase();
        let text = name.strip_prefix("key").or(name.strip_prefix("digit"));
        let unnamed = Key::Unidentified(NativeKey::Unidentified);
        self.send_event(KeyboardInput {
            key_code,
            logical_key: text.map_or(unnamed, |text| Key::Character(text.into())),
            state: to_button_state(is_pressed),
            text: text.filter(|_| is_pressed).map(Into::into),
            repeat: false,
            window: self.window,
        });
    }

    /// Holds `key` for one frame, then runs four more.
    pub fn tap_key(&mut self, key: KeyCode) {
        self.set_key(key, true);
        self.run_frames(1);
        self.set_key(key, false);
        self.run_frames(4);
    }

    pub fn send_touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        self.send_event(TouchInput {
            phase,
            position,
            window: self.window,
            force: None,
            id,
        });
    }

    /// Touches `position` for two frames with a dedicated touch ID, then runs five more.
    pub fn tap_screen(&mut self, position: Vec2) {
        const FINGER_ID: u64 = 99;
        self.send_touch(FINGER_ID, TouchPhase::Started, position);
        self.run_frames(2);
        self.send_touch(FINGER_ID, TouchPhase::Ended, position);
        self.run_frames(5);
    }

    pub fn set_focus(&mut self, focused: bool) {
        self.get_window_mut().focused = focused;
        self.send_event(WindowFocused {
            window: self.window,
            focused,
        });
    }

    pub fn connect_gamepad(&mut self) -> Entity {
        let gamepad = self.app.world_mut().spawn_empty().id();
        let connection = GamepadConnection::Connected {
            name: "Test pad".into(),
            vendor_id: None,
            product_id: None,
        };
        self.set_pad_connection(gamepad, connection);
        self.run_frames(1);
        gamepad
    }

    pub fn set_pad_connection(&mut self, gamepad: Entity, connection: GamepadConnection) {
        let event = GamepadConnectionEvent::new(gamepad, connection);
        self.app.world_mut().write_message(event);
    }

    pub fn set_pad_button(&mut self, gamepad: Entity, button: GamepadButton, value: f32) {
        let event = RawGamepadButtonChangedEvent::new(gamepad, button, value);
        (self.app.world_mut()).write_message(RawGamepadEvent::Button(event));
    }

    pub fn set_pad_axis(&mut self, gamepad: Entity, axis: GamepadAxis, value: f32) {
        let event = RawGamepadAxisChangedEvent::new(gamepad, axis, value);
        (self.app.world_mut()).write_message(RawGamepadEvent::Axis(event));
    }

    fn get_or_connect_gamepad(&mut self) -> Entity {
        let gamepad = self.gamepad.unwrap_or_else(|| self.connect_gamepad());
        *self.gamepad.insert(gamepad)
    }

    pub fn tap_pad_button(&mut self, button: GamepadButton) {
        let gamepad = self.get_or_connect_gamepad();
        for value in [1.0, 0.0] {
            self.set_pad_button(gamepad, button, value);
            self.run_frames(4);
        }
    }

    pub fn move_pad_axis(&mut self, axis: GamepadAxis, value: f32) {
        let gamepad = self.get_or_connect_gamepad();
        self.set_pad_axis(gamepad, axis, value);
    }
}

//! Sound effects, synthesised on first use.

mod patches;
mod synth;

use std::collections::HashMap;

use bevy::{
    audio::{AddAudioSource, AudioPlugin, Volume},
    prelude::*,
};

pub use self::patches::Sound;
use self::synth::Clip;
use super::{scene::rng::CosmeticRng, settings::Settings};

/// The maximum number of simultaneous sounds. Jingles ignore it.
const MAX_VOICES: usize = 14;
/// The minimum time between two starts of the same sound, in seconds.
const MIN_INTERVAL: f64 = 0.07;

/// Plays each [`PlaySound`] message.
pub fn plugin(app: &mut App) {
    app.add_message::<PlaySound>();
    if app.is_plugin_added::<AudioPlugin>() {
        app.add_audio_source::<Clip>()
            .add_systems(PostUpdate, play_sounds)
            // Bevy starts sounds in `PostUpdate`, and fails on one that is despawned meanwhile.
            .add_systems(Last, despawn_voices);
    }
}

/// Requests a sound at a volume from 0 to 1. Frequent repeats of a sound are dropped.
#[derive(Message, Clone, Copy, Debug)]
pub struct PlaySound(pub Sound, pub f32);

/// A playing sound. It is despawned on a timer, because playback never ends without an audio
/// device.
#[derive(Component)]
struct Voice {
    ends: f64,
}

/// Limits the repeat rate of each sound, and the total number of voices.
#[derive(Default)]
struct RateLimiter {
    last_started: HashMap<Sound, f64>,
}

impl RateLimiter {
    fn try_admit_sound(&mut self, sound: Sound, now: f64, playing: usize) -> bool {
        let last_start = self.last_started.get(&sound);
        let is_due = last_start.is_none_or(|last| now - last >= MIN_INTERVAL);
        let admitted = is_due && (playing < MAX_VOICES || sound.is_jingle());
        if admitted {
            self.last_started.insert(sound, now);
        }
        admitted
    }
}

fn despawn_voices(mut commands: Commands, time: Res<Time<Real>>, voices: Query<(Entity, &Voice)>) {
    for (entity, voice) in &voices {
        if voice.ends < time.elapsed_secs_f64() {
            commands.entity(entity).despawn();
        }
    }
}

fn play_sounds(
    mut commands: Commands,
    mut requests: MessageReader<PlaySound>,
    time: Res<Time<Real>>,
    settings: Res<Settings>,
    voices: Query<(), With<Voice>>,
    mut clips: ResMut<Assets<Clip>>,
    mut cache: Local<HashMap<Sound, (Handle<Clip>, f32)>>,
    mut limiter: Local<RateLimiter>,
    mut rng: Local<CosmeticRng>,
) {
    let (now, mut playing) = (time.elapsed_secs_f64(), voices.count());
    for &PlaySound(sound, loudness) in requests.read() {
        // Square the setting for a perceptually even slider; attenuate by voice count to avoid
        // clipping.
        let volume = settings.volume.powi(2) * loudness / (1.0 + playing as f32 * 0.12);
        if volume <= 0.0 || !limiter.try_admit_sound(sound, now, playing) {
            continue;
        }
        let (clip, seconds) = cache.entry(sound).or_insert_with(|| {
            let clip = Clip::from_layers(&patches::get_layers(sound));
            let seconds = clip.get_seconds();
            (clips.add(clip), seconds)
        });
        let random_speed = rng.sample_range(0.88, 1.14);
        let speed = if sound.is_jingle() { 1.0 } else { random_speed };
        commands.spawn((
            AudioPlayer(clip.clone()),
            PlaybackSettings::ONCE
                .with_volume(Volume::Linear(volume))
                .with_speed(speed),
            Voice {
                ends: now + f64::from(*seconds / speed) + 0.15,
            },
        ));
        playing += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_sound_is_limited_to_14_per_second() {
        let mut limiter = RateLimiter::default();
        let heard =
            (0..1000).filter(|ms| limiter.try_admit_sound(Sound::Hit, f64::from(*ms) / 1000.0, 0));
        assert!((14..=15).contains(&heard.count()));
    }

    #[test]
    fn voice_limit_admits_only_jingles() {
        let mut limiter = RateLimiter::default();
        assert!(!limiter.try_admit_sound(Sound::Hit, 0.0, MAX_VOICES));
        assert!(limiter.try_admit_sound(Sound::Victory, 0.0, MAX_VOICES));
    }
}

//! The layers of each sound. A sweep's arguments are start and end in hertz, seconds and gain.

use self::Sound::*;
use super::synth::{Layer, Wave, Wave::*};
use crate::content::VisualStyle::{self, *};

/// A sound effect. Play it with [`PlaySound`](super::PlaySound).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the variant names are self-explanatory")]
pub enum Sound {
    /// An attack or a spell of this style is released.
    Release(VisualStyle),
    /// A strike of this style lands on an area.
    Impact(VisualStyle),
    Hit,
    Critical,
    /// The hero is hit.
    Hurt,
    Block,
    /// SD absorbs a hit.
    Shielded,
    Dodge,
    Death,
    /// A telegraph appears.
    Warning,
    Buff,
    Roar,
    LevelUp,
    Victory,
    Defeat,
    Click,
}

impl Sound {
    /// Returns whether the sound is exempt from pitch variation and from the voice limit.
    pub(super) fn is_jingle(self) -> bool {
        matches!(self, LevelUp | Victory | Defeat | Roar | Click)
    }
}

pub(super) fn get_layers(sound: Sound) -> Vec<Layer> {
    match sound {
        Hit => vec![
            Sine.to_sweep(190.0, 60.0, 0.14, 0.6),
            Noise.to_sweep(2400.0, 500.0, 0.1, 0.45),
        ],
        Critical => [
            get_layers(Hit),
            vec![Bell.to_note(1250.0, 0.35, 0.3), create_thump(0.25)],
        ]
        .concat(),
        Hurt => vec![
            Reed.to_sweep(170.0, 75.0, 0.22, 0.5),
            Noise.to_sweep(900.0, 200.0, 0.16, 0.5),
        ],
        Block => vec![
            Bell.to_note(620.0, 0.3, 0.4),
            Bell.to_note(935.0, 0.2, 0.25),
            Noise.to_note(3500.0, 0.04, 0.4),
        ],
        Shielded => vec![
            Sine.to_sweep(900.0, 420.0, 0.18, 0.25),
            Sine.to_sweep(1210.0, 560.0, 0.18, 0.18),
        ],
        Dodge => vec![Noise.to_sweep(350.0, 1300.0, 0.3, 0.55).with_attack(0.1)],
        Death => vec![
            Reed.to_sweep(240.0, 55.0, 0.3, 0.25),
            Crackle.to_sweep(1400.0, 250.0, 0.4, 0.35).with_delay(0.05),
        ],
        Warning => vec![Reed.to_sweep(150.0, 230.0, 0.5, 0.4).with_attack(0.15)],
        Buff => create_melody(Sine, &[0, 7, 12], 0.06, 0.4, 0.18),
        Roar => vec![
            Reed.to_sweep(92.0, 52.0, 1.4, 0.7).with_attack(0.15),
            Reed.to_sweep(97.0, 56.0, 1.4, 0.5).with_attack(0.15),
            Crackle.to_sweep(600.0, 160.0, 1.3, 0.5).with_attack(0.2),
        ],
        LevelUp => create_melody(Bell, &[0, 4, 7, 12, 16], 0.08, 0.7, 0.25),
        Victory => [
            create_melody(Reed, &[-5, 0, 4, 7, 4, 7, 12], 0.13, 0.5, 0.25),
            create_melody(Reed, &[-12, 0, 4, 12], 0.0, 1.8, 0.16)
                .into_iter()
                .map(|note| note.with_delay(0.78))
                .collect(),
        ]
        .concat(),
        Defeat => create_melody(Reed, &[-12, -14, -16, -17, -24], 0.28, 1.1, 0.28),
        Click => vec![Sine.to_sweep(900.0, 600.0, 0.05, 0.25)],
        Release(Slash) => vec![Noise.to_sweep(2600.0, 600.0, 0.2, 0.55).with_attack(0.05)],
        Release(Arrow) => vec![
            Reed.to_sweep(330.0, 190.0, 0.12, 0.3),
            Noise.to_sweep(3800.0, 1500.0, 0.18, 0.25),
        ],
        Release(Bolt) => vec![
            Reed.to_sweep(210.0, 110.0, 0.1, 0.4),
            Noise.to_note(2200.0, 0.05, 0.5),
        ],
        Release(Bullet) => vec![
            Noise.to_sweep(3200.0, 300.0, 0.16, 0.7),
            Sine.to_sweep(220.0, 55.0, 0.12, 0.5),
        ],
        Release(Fire) => vec![
            Noise.to_sweep(250.0, 900.0, 0.4, 0.5).with_attack(0.07),
            Crackle.to_note(2500.0, 0.3, 0.12),
        ],
        Release(Ice) => create_melody(Bell, &[24, 19, 26], 0.035, 0.22, 0.13),
        Release(Lightning) => vec![
            Crackle.to_sweep(4800.0, 1500.0, 0.25, 0.4),
            Reed.to_sweep(110.0, 90.0, 0.2, 0.2),
        ],
        Release(Poison) => (0..4)
            .map(|bubble| {
                Sine.to_sweep(220.0 + 70.0 * bubble as f32, 700.0, 0.08, 0.25)
                    .with_delay(0.05 * bubble as f32)
            })
            .collect(),
        Release(Holy) => create_melody(Sine, &[7, 12, 16], 0.03, 0.45, 0.14),
        Release(Shadow) => vec![
            Reed.to_sweep(190.0, 80.0, 0.4, 0.35).with_attack(0.08),
            Noise.to_sweep(900.0, 250.0, 0.4, 0.3).with_attack(0.1),
        ],
        Release(Earth) => vec![Noise.to_sweep(500.0, 140.0, 0.3, 0.6).with_attack(0.06)],
        Release(Arcane) => vec![
            Sine.to_sweep(420.0, 1300.0, 0.22, 0.22),
            Sine.to_sweep(640.0, 1930.0, 0.22, 0.14),
        ],
        Impact(Fire) => vec![create_thump(0.5), Noise.to_sweep(1400.0, 90.0, 0.7, 0.75)],
        Impact(Earth) => vec![create_thump(0.55), Crackle.to_sweep(600.0, 90.0, 0.6, 0.7)],
        Impact(Lightning) => vec![
            Crackle.to_sweep(5000.0, 900.0, 0.3, 0.55),
            Noise.to_sweep(260.0, 60.0, 0.8, 0.6),
        ],
        Impact(Ice) => [
            get_layers(Release(Ice)),
            vec![
                Crackle.to_sweep(5500.0, 2500.0, 0.35, 0.35),
                create_thump(0.15),
            ],
        ]
        .concat(),
        Impact(style) => [get_layers(Release(style)), vec![create_thump(0.25)]].concat(),
    }
}

fn create_thump(seconds: f32) -> Layer {
    Sine.to_sweep(120.0, 38.0, seconds, 0.65)
}

/// Creates notes `beat` seconds apart, at `semitones` from C5.
fn create_melody(wave: Wave, semitones: &[i8], beat: f32, seconds: f32, gain: f32) -> Vec<Layer> {
    let notes = semitones.iter().enumerate().map(|(index, semitone)| {
        let pitch = 523.25 * (f32::from(*semitone) / 12.0).exp2();
        wave.to_note(pitch, seconds, gain)
            .with_delay(index as f32 * beat)
    });
    notes.collect()
}

#[cfg(test)]
mod tests {
    use super::{super::synth::Clip, *};

    #[test]
    fn sounds_are_audible_unclipped_and_end_in_silence() {
        let styles = [
            Slash, Fire, Ice, Lightning, Poison, Holy, Shadow, Earth, Arcane, Arrow, Bolt, Bullet,
        ];
        let others = [
            Hit, Critical, Hurt, Block, Shielded, Dodge, Death, Warning, Buff, Roar, LevelUp,
            Victory, Defeat, Click,
        ];
        for sound in [&styles.map(Release)[..], &styles.map(Impact), &others].concat() {
            let Clip(samples) = Clip::from_layers(&get_layers(sound));
            let peak = samples.iter().copied().map(f32::abs).fold(0.0, f32::max);
            assert!((0.1..0.99).contains(&peak), "{sound:?} peaks at {peak}");
            let last = samples[samples.len() - 1];
            assert!(last.abs() < 0.001, "{sound:?} ends at {last}");
        }
    }
}

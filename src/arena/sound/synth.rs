//! A synthesiser of tones and filtered noise, with a frequency sweep and a decay envelope.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
    time::Duration,
};

use bevy::{
    audio::{ChannelCount, SampleRate, Source},
    prelude::*,
};

use crate::arena::scene::rng::CosmeticRng;

const SAMPLE_RATE: SampleRate = SampleRate::new(44_100).unwrap();
const RATE: f32 = SAMPLE_RATE.get() as f32;

#[derive(Clone, Copy)]
pub(super) enum Wave {
    Sine,
    /// A few harmonics, like a horn.
    Reed,
    /// Inharmonic partials, like struck metal.
    Bell,
    /// Band-pass noise around the pitch.
    Noise,
    /// Band-pass noise with a random gate.
    Crackle,
}

/// One voice of a sound.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    wave: Wave,
    /// In hertz, at the start and at the end.
    pitch: [f32; 2],
    seconds: f32,
    gain: f32,
    delay: f32,
    attack: f32,
}

impl Wave {
    pub fn to_sweep(self, from: f32, to: f32, seconds: f32, gain: f32) -> Layer {
        Layer {
            wave: self,
            pitch: [from, to],
            seconds,
            gain,
            delay: 0.0,
            attack: 0.003,
        }
    }

    pub fn to_note(self, pitch: f32, seconds: f32, gain: f32) -> Layer {
        self.to_sweep(pitch, pitch, seconds, gain)
    }
}

impl Layer {
    pub fn with_delay(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    /// Sets the fade-in time, in seconds.
    pub fn with_attack(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    fn mix_samples(&self, samples: &mut [f32]) {
        let mut rng = CosmeticRng::new(self.pitch[0] as u64);
        let (mut phase, mut low, mut band, mut open) = (0.0_f32, 0.0, 0.0, 1.0);
        let span = samples.iter_mut().skip((self.delay * RATE) as usize);
        for (index, sample) in span.take((self.seconds * RATE) as usize).enumerate() {
            let time = index as f32 / RATE;
            let progress = time / self.seconds;
            let pitch = self.pitch[0] * (self.pitch[1] / self.pitch[0]).powf(progress);
            phase += TAU * pitch / RATE;
            let partial = |&(ratio, gain): &(f32, f32)| (phase * ratio).sin() * gain;
            let partials = |partials: &[(f32, f32)]| partials.iter().map(partial).sum::<f32>();
            let value = match self.wave {
                Wave::Sine => phase.sin(),
                Wave::Reed => {
                    partials(&[(1.0, 0.6), (2.0, 0.3), (3.0, 0.2), (4.0, 0.1), (5.0, 0.07)])
                }
                Wave::Bell => partials(&[
                    (1.0, 0.6),
                    (2.76, 0.3 * (1.0 - progress)),
                    (5.4, 0.15 * (1.0 - progress)),
                ]),
                Wave::Noise | Wave::Crackle => {
                    if matches!(self.wave, Wave::Crackle) && index % 220 == 0 {
                        open = if rng.sample_bool(0.45) { 1.5 } else { 0.1 };
                    }
                    // A state-variable filter. The square root equalises the loudness across
                    // bandwidths.
                    let step = 2.0 * (PI * pitch / RATE).sin();
                    low += step * band;
                    band += step * (rng.sample_signed(open) - low - 0.8 * band);
                    band / step.sqrt()
                }
            };
            *sample += value * self.gain * (time / self.attack).min(1.0) * (1.0 - progress).powi(3);
        }
    }
}

/// Rendered mono samples.
#[derive(Asset, TypePath)]
pub(super) struct Clip(pub Arc<[f32]>);

impl Clip {
    pub fn from_layers(layers: &[Layer]) -> Self {
        let ends = layers.iter().map(|layer| layer.delay + layer.seconds);
        let seconds = ends.fold(0.0, f32::max);
        let mut samples = vec![0.0; (seconds * RATE) as usize];
        for layer in layers {
            layer.mix_samples(&mut samples);
        }
        Self(samples.into_iter().map(f32::tanh).collect())
    }

    pub fn get_seconds(&self) -> f32 {
        self.0.len() as f32 / RATE
    }
}

impl Decodable for Clip {
    type Decoder = ClipDecoder;

    fn decoder(&self) -> ClipDecoder {
        ClipDecoder {
            samples: self.0.clone(),
            next: 0,
        }
    }
}

pub(super) struct ClipDecoder {
    samples: Arc<[f32]>,
    next: usize,
}

impl Iterator for ClipDecoder {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.next += 1;
        self.samples.get(self.next - 1).copied()
    }
}

impl Source for ClipDecoder {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        SAMPLE_RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        Some(Duration::from_secs_f32(self.samples.len() as f32 / RATE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn note_has_requested_pitch_and_duration() {
        let clip = Clip::from_layers(&[Wave::Sine.to_note(440.0, 0.5, 0.5)]);
        let samples: Vec<f32> = clip.decoder().collect();
        let cycles = samples
            .windows(2)
            .filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0);
        assert_eq!(samples.len(), 22_050);
        assert_eq!(cycles.count(), 220);
    }
}

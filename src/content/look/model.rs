use std::collections::BTreeMap;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::Color;

/// A character model made of boxes.
///
/// Lengths are in voxels, 16 to a block, as `(x, y, z)`: to the character's left, up and forward.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Model {
    /// The skeleton and its walk animation.
    pub body: BodyPlan,
    /// Multiplies every length.
    #[reflect(@0.1..=10.0_f64)]
    pub scale: f32,
    /// The sizes of the head, torso and limbs.
    pub proportions: Proportions,
    /// The model's colours.
    pub palette: Palette,
    /// The forward lean, in degrees.
    #[reflect(@-30.0..=60.0_f64)]
    pub hunch: f32,
    /// The angle by which the arms are raised at rest, in degrees.
    #[reflect(@0.0..=120.0_f64)]
    pub reach: f32,
    /// Built-in clothes and features, fitted to `proportions`.
    pub outfit: Vec<Outfit>,
    /// The wings on the model's back.
    pub wings: Option<Wings>,
    /// The item in the right hand, unless the actor has a weapon equipped.
    pub main_hand: Option<Held>,
    /// The item in the left hand.
    pub off_hand: Option<Held>,
    /// Extra boxes, in named groups so that a model `like` this one can replace a single group.
    pub blocks: BTreeMap<String, Vec<Block>>,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            body: BodyPlan::Biped,
            scale: 1.0,
            proportions: Proportions::default(),
            palette: Palette::default(),
            hunch: 0.0,
            reach: 0.0,
            outfit: Vec::new(),
            wings: None,
            main_hand: None,
            off_hand: None,
            blocks: BTreeMap::new(),
        }
    }
}

/// A skeleton and its walk animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum BodyPlan {
    /// Two legs and two arms.
    #[default]
    Biped,
    /// Two arms, and a floating robe instead of legs.
    Ghost,
    /// Two arms, on a post.
    Post,
    /// Four legs, with the head in front.
    Beast,
    /// Four legs, with the head on top.
    Stalk,
    /// Eight legs.
    Spider,
    /// A hopping head.
    Blob,
    /// A flying body, with the head in front.
    Bird,
}

impl BodyPlan {
    /// Returns whether the spine is vertical.
    pub fn is_upright(self) -> bool {
        !matches!(self, Self::Beast | Self::Spider | Self::Bird)
    }

    /// Returns whether the body has arms, and hands that can hold an item.
    pub fn has_arms(self) -> bool {
        matches!(self, Self::Biped | Self::Ghost | Self::Post)
    }

    /// Returns whether the body has legs.
    pub fn has_legs(self) -> bool {
        matches!(self, Self::Biped | Self::Beast | Self::Stalk | Self::Spider)
    }
}

/// The sizes of a model's parts, in voxels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Proportions {
    /// The head's width, height and depth, in voxels.
    #[reflect(@0.5..=64.0_f64)]
    pub head: [f32; 3],
    /// The torso's width, height and depth, in voxels.
    #[reflect(@0.5..=64.0_f64)]
    pub torso: [f32; 3],
    /// Each arm's width, height and depth, in voxels.
    #[reflect(@0.5..=64.0_f64)]
    pub arm: [f32; 3],
    /// Each leg's width, height and depth, in voxels.
    #[reflect(@0.5..=64.0_f64)]
    pub leg: [f32; 3],
    /// The height by which a beast's or a bird's head is raised, in voxels.
    #[reflect(@-16.0..=64.0_f64)]
    pub neck: f32,
}

impl Default for Proportions {
    fn default() -> Self {
        Self {
            head: [9.0, 9.0, 9.0],
            torso: [10.0, 10.0, 6.0],
            arm: [4.0, 10.0, 4.0],
            leg: [4.4, 10.0, 4.6],
            neck: 0.0,
        }
    }
}

/// A model's colours, one for each [`Paint`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Palette {
    /// The colour of the head and hands, or of a creature's hide.
    pub skin: Color,
    /// The colour of hair, manes and beards.
    pub hair: Color,
    /// The colour of the torso, sleeves, hoods and robes.
    pub cloth: Color,
    /// The colour of the legs.
    pub legs: Color,
    /// The colour of armor.
    pub metal: Color,
    /// The colour of hems, buckles, hilts and horns.
    pub trim: Color,
    /// The colour of capes, plumes, wings and shields.
    pub cape: Color,
    /// The emissive colour of gems, runes and glowing eyes.
    pub glow: Color,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            skin: Color::from_hex(0xf0b890),
            hair: Color::from_hex(0x6b3f22),
            cloth: Color::from_hex(0x2f6fd0),
            legs: Color::from_hex(0x4a4258),
            metal: Color::from_hex(0xb9c4d4),
            trim: Color::from_hex(0xf0bc42),
            cape: Color::from_hex(0xd0342c),
            glow: Color::from_hex(0x6fe6ff),
        }
    }
}

/// One of a [`Palette`]'s colours, or a colour that all models share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[expect(missing_docs, reason = "the palette describes each")]
pub enum Paint {
    #[default]
    Skin,
    Hair,
    Cloth,
    Legs,
    Metal,
    Trim,
    Cape,
    Glow,
    Black,
    Ivory,
    Leather,
    Steel,
}

/// A box attached to a bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Block {
    /// The bone that the box is attached to.
    pub on: Bone,
    /// The box's centre, in voxels from the centre of that body part or the root of a tail.
    #[reflect(@-128.0..=128.0_f64)]
    pub at: [f32; 3],
    /// The box's width, height and depth, in voxels.
    #[reflect(@0.05..=128.0_f64)]
    pub size: [f32; 3],
    /// The rotation about each axis, in degrees.
    #[reflect(@-360.0..=360.0_f64)]
    pub turn: [f32; 3],
    /// The size of the top as a fraction of the base; 0 makes a spike.
    #[reflect(@0.0..=4.0_f64)]
    pub taper: f32,
    /// The box's colour.
    pub paint: Paint,
    /// Whether the box has a mirrored copy on the other side.
    pub mirror: bool,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            on: Bone::Torso,
            at: [0.0; 3],
            size: [2.0; 3],
            turn: [0.0; 3],
            taper: 1.0,
            paint: Paint::Skin,
            mirror: false,
        }
    }
}

/// The bone that a [`Block`] is attached to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum Bone {
    /// The torso.
    #[default]
    Torso,
    /// The head.
    Head,
    /// Both arms. Describe the left one; the right is its mirror image.
    Arms,
    /// Every leg. Describe a left one; the right is its mirror image.
    Legs,
    /// A creature's tail, or a cape that hangs from a biped's shoulders.
    Tail,
}

/// A built-in piece of clothing or body feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Reflect)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Outfit {
    Eyes,
    GlowingEyes,
    Skull,
    Hair,
    LongHair,
    Beard,
    PointedEars,
    Horns,
    Helmet,
    Plume,
    Hood,
    PointedHat,
    BrimmedHat,
    Crown,
    Ribs,
    Belt,
    Breastplate,
    Pauldrons,
    Spikes,
    Gauntlets,
    Boots,
    Robe,
    Cape,
    Scarf,
    Quiver,
}

/// A style of wings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum Wings {
    /// Bird or angel wings.
    Feathered,
    /// Bat or dragon wings.
    Webbed,
    /// Floating blades of light.
    Shards,
}

/// An item that a model holds in one hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Reflect)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Held {
    Sword,
    Axe,
    Bow,
    Crossbow,
    Trident,
    Hoe,
    Mace,
    Spear,
    Staff,
    Wand,
    Shield,
    Scepter,
    Book,
    Claws,
    Gun,
    Lance,
}

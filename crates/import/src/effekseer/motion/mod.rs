//! Where a node's particles are, how they are turned and how large they are.

pub mod forces;
pub mod position;
pub mod rotation;
pub mod scale;
pub mod spawn;

use glam::{DQuat, EulerRot, Quat};

/// Angles in degrees that turn about X, then Y, then Z.
pub fn xyz_angles(turn: Quat) -> [f32; 3] {
    let [z, y, x] = angles(turn.as_dquat(), EulerRot::ZYX);
    [x, y, z]
}

/// Angles about X, Y and Z that turn in Effekseer's order: Z, then X, then Y.
pub fn zxy_angles(turn: Quat) -> [f32; 3] {
    let [y, x, z] = angles(turn.as_dquat(), EulerRot::YXZ);
    [x, y, z]
}

pub fn from_zxy_angles([x, y, z]: [f32; 3]) -> Quat {
    Quat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians())
}

fn angles(turn: DQuat, order: EulerRot) -> [f32; 3] {
    // Rounding error would otherwise choose the other two angles where the second is a right angle.
    let matrix = glam::DMat3::from_quat(turn.normalize()).to_cols_array().map(|part| (part * 1e5).round() / 1e5);
    let angles: [f64; 3] = glam::DMat3::from_cols_array(&matrix).to_euler(order).into();
    angles.map(|angle| ((angle.to_degrees() * 100.0).round() / 100.0) as f32)
}

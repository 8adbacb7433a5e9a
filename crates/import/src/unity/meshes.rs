//! Meshes: Unity's own, those in models, and those in assets.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use motefx_assets::{Fbx, Loader, MeshData};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Mesh};
use xxhash_rust::xxh64::xxh64;

use super::context::Context;
use super::files::name_of;
use super::mesh_asset;
use super::node::Field;
use super::project::has_extension;
use super::scene::Object;
use super::textures::name_in;
use super::tree::mirrored;
use crate::error::Found;

const BUILT_IN: &str = "0000000000000000e000000000000000";
/// The id of a model's first mesh. In old projects the others follow in steps of two.
const FIRST_MESH: i64 = 4_300_000;

fn data_of(mesh: &Mesh) -> MeshData {
    MeshData {
        positions: mesh.positions().iter().map(|&it| it.into()).collect(),
        normals: mesh.normals().iter().map(|&it| it.into()).collect(),
        uvs: mesh.uvs().iter().map(|&it| it.into()).collect(),
        colors: mesh.colors().iter().map(|&it| it.into()).collect(),
        triangles: mesh.indices().as_chunks().0.to_vec(),
    }
}

fn opened(asset: &Asset) -> Found<MeshData> {
    match Loader::new(&[], "").load(asset, Kind::Mesh).map_err(|error| error.to_string())? {
        Asset::Mesh(mesh) => Ok(data_of(&mesh)),
        _ => Err("it is no mesh".into()),
    }
}

fn finished(data: MeshData) -> Found<Asset> {
    data.finish().map(|mesh| Asset::Mesh(Arc::new(mesh)))
}

/// The mesh, shifted by `pivot` times its own extent and then turned.
pub fn placed(mesh: Asset, pivot: Vec3, turn: Quat) -> Found<Asset> {
    if pivot == Vec3::ZERO && turn == Quat::IDENTITY {
        return Ok(mesh);
    }
    let data = opened(&mesh)?;
    let (low, high) = data.bounds();
    finished(data.transformed(Affine3A::from_quat(turn) * Affine3A::from_translation(mirrored(pivot) * (high - low))))
}

fn built_in(id: i64) -> Found<Asset> {
    let scaled =
        |name: &str, scale: Vec3| finished(opened(&Asset::builtin(name))?.transformed(Affine3A::from_scale(scale)));
    match id {
        10202 => Ok(Asset::builtin("cube")),
        10207 => Ok(Asset::builtin("sphere")),
        10210 => Ok(Asset::builtin("quad")),
        10206 => scaled("cylinder", Vec3::new(1.0, 2.0, 1.0)),
        10209 => scaled("plane", Vec3::splat(10.0)),
        10208 => {
            let mut capsule = opened(&Asset::builtin("sphere"))?;
            capsule.positions.iter_mut().for_each(|point| point.y += if point.y > -1e-3 { 0.5 } else { -0.5 });
            finished(capsule)
        }
        _ => Err(format!("Unity's built-in mesh {id} is not known")),
    }
}

impl Context<'_, '_> {
    /// The mesh that a field of `from` names.
    pub fn mesh(&mut self, from: &Object, field: Field) -> Found<Asset> {
        let reference = field.reference().ok_or("no mesh is named")?;
        let key =
            (reference.guid.map(str::to_owned), reference.id ^ if reference.guid.is_some() { 0 } else { from.mask });
        if let Some(known) = self.meshes.get(&key) {
            return known.clone();
        }
        let mesh = match reference.guid.map(|guid| (guid, self.files.find(guid, "mesh"))) {
            Some((BUILT_IN, _)) => built_in(reference.id),
            Some((_, Ok(path))) if !has_extension(&path, &["asset", "mesh", "prefab"]) => {
                let mesh = self.model(&path, reference.id);
                mesh.map_err(|cause| format!("the model \"{}\" cannot be used: {cause}", name_of(&path)))
            }
            _ => self.object(from, field, "mesh").and_then(|object| {
                let mesh = mesh_asset::read(object.body.field()).and_then(finished);
                mesh.map_err(|cause| format!("a mesh asset cannot be used: {cause}"))
            }),
        };
        self.meshes.insert(key, mesh.clone());
        mesh
    }

    fn model(&mut self, path: &Path, id: i64) -> Found<Asset> {
        if !has_extension(path, motefx_assets::MESH_EXTENSIONS) {
            return Err("Unity opens it with another program; export it from that as an FBX".into());
        }
        let (file, meta) = (self.files.read(path)?, self.files.meta(path));
        let (meta, settings) = (meta.field(), meta.field().get("meshes"));
        let mut scale = settings.get("globalScale").number(1.0);
        let mesh = if has_extension(path, &["fbx"]) {
            let model = Fbx::parse(&file)?;
            // Newer projects make a mesh's id from its name.
            let hashed = |name: &str| xxh64(format!("Type:Mesh->{name}0").as_bytes(), 0) as i64;
            let named = model.names().position(|name| Some(name) == name_in(meta, id) || hashed(name) == id);
            let count = model.names().count();
            let numbered = usize::try_from(id.wrapping_sub(FIRST_MESH) / 2).ok().filter(|&index| index < count);
            if named.is_none() && count > 1 {
                self.job.report.assumed(format!("which of the {count} meshes of {} is meant", name_of(path)));
            }
            if settings.get("useFileScale").flag(false) {
                scale *= model.metres_per_unit();
            }
            if settings.get("bakeAxisConversion").flag(false) {
                self.job.report.assumed(format!("{} has +Y up already", name_of(path)));
            }
            model.mesh(named.or(numbered).unwrap_or(0))?
        } else {
            motefx_assets::read_mesh(&path.extension().unwrap_or_default().to_string_lossy(), &file)?
        };
        // Unity negates a model's X and we negate its Z, which together make half a turn.
        finished(data_of(&mesh).transformed(Affine3A::from_scale(Vec3::new(-scale, scale, -scale))))
    }
}

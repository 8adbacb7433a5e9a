//! The textures, models and materials that an effect names.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use motefx_effect::Asset;

use super::model::Model;
use super::read::Field;
use super::{Importer, procedural};
use crate::error::Found;
use crate::images::{self, Picture};
use crate::report::plain;

/// The vertices of all of an effect's models together.
const MOST_VERTICES: usize = 2_000_000;

const REMEDY: &str = "keep the effect's folders together, as Effekseer saved them";

impl Importer<'_, '_> {
    fn open_picture(&mut self, written: &str) -> Found<Rc<Picture>> {
        let is_there = self.job.folder.as_ref().is_some_and(|folder| images::find(folder, written).is_some());
        self.job.picture(written).map_err(|cause| if is_there { cause } else { format!("{cause} ({REMEDY})") })
    }

    /// A main texture, or its stand-in. With no name there is none.
    pub fn texture(&mut self, written: &str) -> (Asset, Option<Rc<Picture>>) {
        if written.is_empty() {
            return (Asset::None, None);
        }
        let found = self.open_picture(written);
        let picture = found.clone().ok();
        (self.job.or_stand_in(found.map(|picture| picture.texture())).asset, picture)
    }

    /// Any other texture, which is left out if it cannot be had.
    pub fn picture(&mut self, written: &str) -> Option<Rc<Picture>> {
        let found = (!written.is_empty()).then(|| self.open_picture(written))?;
        found.map_err(|cause| self.job.report.left_out(cause)).ok()
    }

    /// Reads a file by its path from the effect, or by its name alone.
    pub fn read_file(&mut self, written: &str) -> Found<Vec<u8>> {
        let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let find = |folder: &PathBuf| [written, name].into_iter().find_map(|path| images::existing(folder, path));
        let path = self.job.folder.as_ref().and_then(find).ok_or(format!("it was not found ({REMEDY})"))?;
        self.job.inputs.insert(path.clone());
        motefx_assets::read_file(&path)
    }

    /// The model that `settings` choose, or its stand-in.
    pub fn model(&mut self, settings: Field<'_>) -> Asset {
        let (path, index) = (settings.at("Model").text(), settings.at("Reference").text());
        match settings.at("ModelReference").choice(0, 3) {
            0 => self.model_at(path),
            1 => self.mesh(format!("procedural model {}", plain(index)), |importer| {
                let mut models = settings.document.project().at("ProceduralModel/ProceduralModels").children();
                let chosen = index.parse().ok().and_then(|index| models.nth(index)).ok_or("there is none")?;
                Ok(procedural::model(chosen, &mut importer.job.report))
            }),
            _ => self.mesh("the model that the game gives".into(), |_| Err("it is not in the file".into())),
        }
    }

    pub fn model_at(&mut self, written: &str) -> Asset {
        self.mesh(format!("the model \"{}\"", plain(written)), |importer| importer.model_file(written))
    }

    fn mesh(&mut self, name: String, make: impl FnOnce(&mut Self) -> Found<Model>) -> Asset {
        if !self.models.contains_key(&name) {
            let model = match self.vertices {
                0..MOST_VERTICES => make(self),
                _ => Err(format!("the effect's models together are over the limit of {MOST_VERTICES} vertices")),
            };
            self.vertices += model.as_ref().map_or(0, |model| model.positions.len());
            self.models.insert(name.clone(), model.and_then(Model::into_mesh).map(|mesh| Asset::Mesh(Arc::new(mesh))));
        }
        self.models[&name].clone().unwrap_or_else(|cause| {
            self.job.report.stand_in(format!("{name} cannot be used: {cause}; a ball takes its place"));
            Asset::builtin("sphere")
        })
    }

    /// Whatever file the effect names, Effekseer plays the `.efkmodel` that it made beside it.
    fn model_file(&mut self, written: &str) -> Found<Model> {
        let stem = written.rsplit_once('.').map_or(written, |(stem, _)| stem);
        let (model, frames) = Model::read(&self.read_file(&format!("{stem}.efkmodel"))?)?;
        if frames > 1 {
            self.job.report.left_out("the animation of its model, which keeps its first frame");
        }
        Ok(model)
    }
}

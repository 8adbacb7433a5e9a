//! Which of a project's files and folders the panel shows.

use std::path::PathBuf;

use motefx_assets::{FileKind, Project, ProjectFile, Role};

use crate::language::tr;
use crate::widgets::matches_search;

/// What the user has asked to see.
#[derive(Clone, Default, PartialEq)]
pub struct View {
    /// A name in the project, or nothing for its own folder.
    pub folder: String,
    pub query: String,
    pub kind: Option<FileKind>,
    /// The file whose users are listed in place of all that.
    pub uses_of: Option<PathBuf>,
}

#[derive(Default)]
pub struct Listing {
    /// Each with how many files are in it and below it.
    pub folders: Vec<(String, usize)>,
    /// Each with the line that goes under its name.
    pub files: Vec<(ProjectFile, String)>,
}

pub fn kind_name(kind: FileKind) -> &'static str {
    match kind {
        FileKind::Effect => "Effect",
        FileKind::Part => "Part",
        FileKind::Material => "Material",
        FileKind::Texture => "Texture",
        FileKind::Mesh => "Mesh",
        FileKind::Sound => "Sound",
        FileKind::Other => "Data",
    }
}

pub fn last_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// What sorts names as people do, with `hit_2` before `hit_10`.
fn sort_key(name: &str) -> Vec<u8> {
    let (name, mut key) = (name.to_lowercase(), Vec::new());
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let zeros = if run[0].is_ascii_digit() { 12_usize.saturating_sub(run.len()) } else { 0 };
        key.extend(std::iter::repeat_n(&b'0', zeros).chain(run));
    }
    key
}

impl Listing {
    /// A search or a kind looks through the folder and all that is below it.
    pub fn of(project: &Project, view: &View) -> Self {
        if let Some(file) = view.uses_of.as_ref().and_then(|path| project.file(path)) {
            let users = project.all_users(file).into_iter().map(|(user, role, named)| {
                let how = match role {
                    _ if named.path != file.path => tr!("Through {name}", name = last_name(&named.name)),
                    Role::Base => tr("As its base").to_owned(),
                    Role::Part => tr("As a part").to_owned(),
                    Role::Material => tr("As a material").to_owned(),
                    _ => tr("Directly").to_owned(),
                };
                (user.clone(), how)
            });
            return Self { folders: Vec::new(), files: users.collect() };
        }
        let prefix = if view.folder.is_empty() { String::new() } else { format!("{}/", view.folder) };
        let (query, below) = (view.query.trim(), project.files().iter().filter(|file| file.name.starts_with(&prefix)));
        let noun = |file: &ProjectFile| tr(if file.is_variant() { "Variant" } else { kind_name(file.kind) });
        if !query.is_empty() || view.kind.is_some() {
            let is_found = |file: &&ProjectFile| {
                view.kind.is_none_or(|kind| kind == file.kind)
                    && (query.is_empty()
                        || matches_search(query, &format!("{} {} {}", file.name, file.words(), noun(file))))
            };
            let note =
                |file: &ProjectFile| if file.folder().is_empty() { noun(file) } else { file.folder() }.to_owned();
            let mut files: Vec<_> = below.filter(is_found).map(|file| (file.clone(), note(file))).collect();
            files.sort_by_cached_key(|(file, _)| sort_key(&file.name));
            return Self { folders: Vec::new(), files };
        }
        let mut counts = std::collections::HashMap::<&str, usize>::new();
        let mut files = Vec::new();
        for file in below {
            match file.name[prefix.len()..].split_once('/') {
                Some((folder, _)) => *counts.entry(folder).or_default() += 1,
                None => files.push((file.clone(), noun(file).to_owned())),
            }
        }
        files.sort_by_cached_key(|(file, _)| (file.kind as u8, sort_key(&file.name)));
        let inside =
            project.folders().iter().filter(|name| name.strip_prefix(&prefix).is_some_and(|it| !it.contains('/')));
        let folders = inside.map(|name| (name.clone(), counts.get(last_name(name)).copied().unwrap_or(0)));
        Self { folders: folders.collect(), files }
    }
}

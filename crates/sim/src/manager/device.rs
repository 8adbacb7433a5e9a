//! What `motefx-render` needs of a manager, to play some of its effects on the GPU.

use std::sync::Arc;

use super::{Manager, Playing, playing_in};
use crate::instance::{DeviceMaker, Instance};

impl Manager {
    /// Has `maker` asked about each instance that is made from now on.
    #[doc(hidden)]
    pub fn set_device_maker(&mut self, maker: Arc<dyn DeviceMaker>) {
        self.options.device_maker = Some(maker);
    }

    /// The instances that there are to draw on any of these layers, on either processor.
    #[doc(hidden)]
    pub fn all_shown(&mut self, layers: u32) -> impl Iterator<Item = &mut Instance> {
        let is_drawn = move |playing: &&mut Playing| playing.is_shown() && playing.settings.layers & layers != 0;
        playing_in(&mut self.slots).filter(is_drawn).map(|playing| &mut playing.instance)
    }
}

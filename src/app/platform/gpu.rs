//! What happens when the GPU fails, as after a driver's update or a wake from sleep. Bevy would quit at once.
//!
//! The run is paused and the recovery files are brought up to date. Then the device is opened again, or if it has
//! only just been opened, the app ends.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::{RenderApp, RenderStartup};
use bevy::sprite_render::{ImageBindGroups, SpriteMeta};
use bevy_egui::render::EguiPipeline;
use bevy_egui::render::systems::{EguiRenderData, EguiTransforms};

use super::System;
use crate::app::command::{Command, Edit, Request};
use crate::app::document::Closed;
use crate::app::storage::Folders;
use crate::app::storage::recovery::Backup;
use crate::editor::Notice;

/// Pipelines compile in the background over the first frames, and until then nothing is drawn.
const WARM_UP: Duration = Duration::from_secs(3);
/// A device that fails again this soon would go on failing, and the window would flash.
const SHORTEST_SERVICE: Duration = Duration::from_secs(10);
/// Recovery files that cannot be written are not waited for any longer.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// When the device was opened again and when it failed, by the app's real clock.
#[derive(Resource, Default)]
pub(in crate::app) struct Gpu {
    reopened_at: Option<Duration>,
    failed_at: Option<Duration>,
}

impl Gpu {
    pub fn is_warming_up(&self, now: Duration) -> bool {
        self.failed_at.is_none() && now < self.reopened_at.unwrap_or_default() + WARM_UP
    }

    pub fn has_failed(&self) -> bool {
        self.failed_at.is_some()
    }
}

pub(in crate::app) fn plugin(app: &mut App) {
    app.init_resource::<Gpu>().insert_resource(RenderErrorHandler(handle_failure));
    app.add_systems(Update, send_images_again.run_if(is_starting_again));
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(RenderStartup, forget_old_device);
    }
}

/// Bevy asks in each frame for as long as the answer is `StopRendering`.
fn handle_failure(_: &RenderError, world: &mut World, _: &mut World) -> RenderErrorPolicy {
    let now = world.resource::<Time<Real>>().elapsed();
    let Some(failed_at) = world.resource::<Gpu>().failed_at else {
        world.resource_mut::<Gpu>().failed_at = Some(now);
        send(world, Edit::Pause);
        return RenderErrorPolicy::StopRendering;
    };
    if !is_all_backed_up(world) && now < failed_at + LONGEST_WAIT {
        return RenderErrorPolicy::StopRendering;
    }
    let is_relapse = world.resource::<Gpu>().reopened_at.is_some_and(|opened| failed_at < opened + SHORTEST_SERVICE);
    // A page's canvas gives out no second context.
    if is_relapse || world.resource::<System>().is_browser {
        world.write_message(AppExit::error());
        return RenderErrorPolicy::StopRendering;
    }
    world.insert_resource(Gpu { reopened_at: Some(now), failed_at: None });
    send(world, Notice::Warning("The graphics device failed and has been restarted. Nothing was lost.".into()));
    RenderErrorPolicy::Recover(default())
}

fn send(world: &mut World, command: impl Into<Command>) {
    world.write_message(Request { document: None, command: command.into() });
}

fn is_all_backed_up(world: &mut World) -> bool {
    let mut backups = world.query_filtered::<&Backup, Without<Closed>>();
    !world.contains_resource::<Folders>() || backups.iter(world).all(|backup| backup.next_due().is_none())
}

/// Bevy makes most of its resources anew for a new device, but not those of sprites, and bevy_egui none.
fn forget_old_device(world: &mut World) {
    let pipeline = EguiPipeline::from_world(world);
    world.insert_resource(pipeline);
    world.insert_resource(SpecializedRenderPipelines::<EguiPipeline>::default());
    world.insert_resource(EguiTransforms::default());
    world.insert_resource(EguiRenderData::default());
    world.insert_resource(SpriteMeta::default());
    world.insert_resource(ImageBindGroups::default());
}

fn is_starting_again(gpu: Res<Gpu>, time: Res<Time<Real>>) -> bool {
    gpu.reopened_at.is_some() && gpu.is_warming_up(time.elapsed())
}

/// The renderer has missed those that were made while it stood still. Borrowing an image marks it as changed.
fn send_images_again(mut images: ResMut<Assets<Image>>) {
    images.iter_mut().for_each(drop);
}

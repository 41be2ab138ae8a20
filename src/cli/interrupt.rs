//! Ctrl+C. The first stops the work and keeps what it has made, and the second ends the program at once.
//!
//! A closed terminal counts as a first one, however often it is reported.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::support::disk::abandon_writes_and_exit;
use crate::support::error::{Error, Result};

pub(super) const EXIT_STATUS: u8 = 130;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SAVING: AtomicBool = AtomicBool::new(false);

/// The flag that the first signal sets. Until this is first called, a signal simply ends the program.
pub(super) fn flag() -> Result<Arc<AtomicBool>> {
    static LISTENING: OnceLock<Result<()>> = OnceLock::new();
    LISTENING.get_or_init(listen).clone()?;
    Ok(INTERRUPTED.clone())
}

pub(super) fn has_come() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Does a save that the first signal lets finish, since the result of a long run may be at stake.
pub(super) fn while_saving<T>(save: impl FnOnce() -> T) -> T {
    SAVING.store(!has_come(), Ordering::Relaxed);
    let outcome = save();
    SAVING.store(false, Ordering::Relaxed);
    outcome
}

/// A signal handler may not remove files, so it leaves a flag for a thread.
fn listen() -> Result<()> {
    let pending = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, INTERRUPTED.clone()).map_err(Error::io)?;
        signal_hook::flag::register(signal, pending.clone()).map_err(Error::io)?;
    }
    listen_for_hangup().map_err(Error::io)?;
    let wait_for_signal = move || {
        while !pending.swap(false, Ordering::Relaxed) {
            std::thread::sleep(POLL_INTERVAL);
        }
    };
    let watch = move || {
        wait_for_signal();
        if SAVING.load(Ordering::Relaxed) {
            // With standard error closed there is nobody to tell.
            let _ = writeln!(std::io::stderr(), "finishing the save; press Ctrl+C again to abandon it");
        }
        wait_for_signal();
        abandon_writes_and_exit(EXIT_STATUS.into())
    };
    std::thread::Builder::new().spawn(watch).map(drop).map_err(Error::io)
}

/// Under `nohup` the signal is ignored, and the work is to go on.
#[cfg(unix)]
fn listen_for_hangup() -> std::io::Result<()> {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills in the present one.
    let is_ignored = unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    };
    if !is_ignored {
        signal_hook::flag::register(libc::SIGHUP, INTERRUPTED.clone())?;
    }
    Ok(())
}

#[cfg(windows)]
fn listen_for_hangup() -> std::io::Result<()> {
    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

    /// Windows ends the program when this returns, or after five seconds.
    extern "system" fn wait_for_save(event: u32) -> i32 {
        if event != CTRL_CLOSE_EVENT {
            return 0;
        }
        INTERRUPTED.store(true, Ordering::Relaxed);
        loop {
            std::thread::park();
        }
    }
    // SAFETY: the handler is a plain function, which lasts as long as the process.
    let is_set = unsafe { SetConsoleCtrlHandler(Some(wait_for_save), 1) } != 0;
    if is_set { Ok(()) } else { Err(std::io::Error::last_os_error()) }
}

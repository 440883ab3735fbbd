//! The console window that Windows opens when `fray.exe` is started from Explorer.
//!
//! The program stays in the console subsystem, so that a shell waits for a command and gets its
//! output and exit status.

use std::ffi::c_void;

const MB_ICONERROR: u32 = 0x10;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetConsoleProcessList(process_ids: *mut u32, capacity: u32) -> u32;
    safe fn FreeConsole() -> i32;
}

#[link(name = "user32")]
unsafe extern "system" {
    fn MessageBoxW(owner: *mut c_void, text: *const u16, title: *const u16, style: u32) -> i32;
}

/// Closes the console if no other process, such as a shell, is attached. Returns whether it did.
pub fn close_unshared_console() -> bool {
    let mut process_id = 0;
    // SAFETY: the buffer holds one id, and `capacity` is 1.
    let process_count = unsafe { GetConsoleProcessList(&raw mut process_id, 1) };
    process_count == 1 && FreeConsole() != 0
}

/// Shows `message` in a dialog, and waits until it is closed.
pub fn show_error_dialog(message: &str) {
    let [text, title] =
        [message, "Fray"].map(|text| text.encode_utf16().chain([0]).collect::<Vec<_>>());
    let owner = std::ptr::null_mut();
    // SAFETY: both strings are null-terminated and outlive the call, and `owner` may be null.
    unsafe { MessageBoxW(owner, text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
}

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fliplog::testing::fuzz::cursor(bytes));

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fliplog::testing::fuzz::records(&[20, 26, 1, 1], bytes));

//! The balance lab, through its public interface.
#![cfg(feature = "balance")]

mod active_table;
mod archive;
mod claims;
mod forecast;
mod history;
mod lab;
mod live;
mod model_reader;
mod reader;
mod released;
mod tuner;
mod verdicts;

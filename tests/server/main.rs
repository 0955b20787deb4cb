//! The real binary over real sockets, by topic. They share one test program to keep builds short.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "tests fail by panicking"
)]

mod accounts;
mod agenda;
mod analysis;
mod backup;
mod bots;
mod budget;
mod chat;
mod clocks;
mod cluster;
mod commands;
mod config;
mod corpus;
mod crashes;
mod damage;
mod engines;
mod erasure;
mod face;
mod fairness;
mod feed;
mod field_reports;
#[cfg(target_os = "linux")]
mod floods;
mod format;
mod framing;
mod friends;
mod harness;
mod hosting_manual;
mod indexes;
mod isolation;
mod layers;
mod learning;
mod libpq;
mod limits;
mod lobby;
mod manual;
mod matches;
mod measures;
mod moderators;
mod newcomers;
mod operations_manual;
mod operators;
mod organisers;
mod people;
mod play;
mod pools;
mod postgres;
mod privacy;
mod proxies;
mod records;
mod renaming;
mod restores;
mod retries;
mod review;
mod rude_clients;
mod rulings;
mod screen;
mod screen_links;
mod searches;
mod slow_games;
mod solutions;
mod ssh;
mod status;
mod study;
mod teachers;
mod terminals;
mod text_style;
mod tls;
mod tournaments;
mod typing;
mod uva;
mod web;

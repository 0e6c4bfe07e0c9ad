//! Programs from the files of every release, against JAX's own answers.

mod cost;
mod devices;
mod files;
mod gpu;
mod rules;
mod step;

use xlawire::program::{Program, Programs};
use xlawire::reflect::MessageDescriptor;
use xlawire::text::Parser;
use xlawire_testkit::corpus;

const RELEASES: [&str; 6] = ["0.4.34", "0.5.3", "0.6.2", "0.8.2", "0.10.2", "0.12.2"];

/// The one program in a file, which lives for ever.
fn only(file: Vec<u8>) -> Program<'static> {
    let programs = Box::leak(Box::new(Programs::open(file.leak()).unwrap()));
    assert_eq!(programs.iter().len(), 1);
    programs.iter().next().unwrap()
}

fn open(name: &str) -> Program<'static> {
    only(corpus::read(name))
}

fn encode(descriptor: &'static MessageDescriptor, text: &str) -> &'static [u8] {
    Parser::new(descriptor).parse(text).unwrap().leak()
}

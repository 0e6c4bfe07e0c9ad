//! How time grows on inputs that are made to be slow, from 100,000 pieces to a million.

#[path = "../../../tests/hostile/shapes.rs"]
mod shapes;

use std::hint::black_box;
use std::time::Instant;

use shapes::{SHAPES, Shape};

const OPERATIONS: [&str; 6] = ["parse", "read", "compare", "print", "edit", "canonical"];

fn main() {
    println!("| shape | {} |", OPERATIONS.join(" | "));
    println!("| --- |{}", " ---: |".repeat(OPERATIONS.len()));
    for shape in &SHAPES {
        let [small, large] = [100_000, 1_000_000].map(|pieces| seconds(shape, pieces));
        let cell =
            |(small, large): (f64, f64)| format!("{:.0} ms, {:.0}×", large * 1e3, large / small);
        let cells: Vec<_> = small.into_iter().zip(large).map(cell).collect();
        println!("| {} | {} |", shape.name, cells.join(" | "));
    }
}

/// The best of three times for each of the operations.
fn seconds(shape: &Shape, pieces: usize) -> [f64; 6] {
    let (input, _) = (shape.make)(pieces);
    let canonical = shape.canonical(&input);
    let operations: [&dyn Fn() -> usize; 6] = [
        &|| shape.parse(&input).as_bytes().map_or(0, <[u8]>::len),
        &|| (shape.read)(&input),
        &|| usize::from(shape.parse(&input) == shape.parse(&canonical)),
        &|| shape.print(&input),
        &|| (shape.edit)(&input).len(),
        &|| shape.canonical(&input).len(),
    ];
    operations.map(|operation| {
        let time = |_| {
            let start = Instant::now();
            black_box(operation());
            start.elapsed().as_secs_f64()
        };
        (0..3).map(time).fold(f64::INFINITY, f64::min)
    })
}

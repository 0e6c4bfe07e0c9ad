//! XLA's rules: its worked examples, an input that breaks each rule alone, and the corpus.

mod corpus;

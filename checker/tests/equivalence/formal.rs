//! Proofs for all inputs.

use std::time::Duration;

use keyproof_checker::equivalence::Implementation::{Formal, Software};
use keyproof_checker::equivalence::{Status, check};

use crate::support::{Bench, SMALL, replace_once};

fn assert_reference_is_proved(cipher: &str, rounds: usize) {
    let finding = Bench::new(cipher, Formal).finding();
    assert_eq!(finding.status, Status::Proved, "{cipher}, {finding}");
    let rounds = (1..=rounds).map(|round| format!("round {round}"));
    let expected = ["S-box".to_owned()]
        .into_iter()
        .chain(rounds)
        .chain(["whole cipher".into()]);
    assert!(
        finding
            .obligations
            .into_iter()
            .map(|part| part.part)
            .eq(expected)
    );
}

#[test]
fn small_references_are_proved_round_by_round() {
    assert_reference_is_proved(SMALL, 3);
    assert_reference_is_proved("speedy-2-192", 2);
}

#[test]
#[ignore = "second tier"]
fn full_references_are_proved_round_by_round() {
    assert_reference_is_proved("speedy-7-192", 7);
    assert_reference_is_proved("lowmc-129-129-43-4", 4);
}

#[test]
#[ignore = "second tier"]
fn the_aes_reference_is_proved_round_by_round() {
    assert_reference_is_proved("aes-128", 10);
}

#[test]
fn a_core_with_no_states_is_proved_whole() {
    let finding = Bench::giving(Formal, "right").finding();
    assert_eq!(finding.status, Status::Proved);
    assert_eq!(finding.obligations.len(), 1);

    let back_door = "{key, plaintext} == 32'h1234abcd ? key : right";
    let found = Bench::giving(Formal, back_door)
        .finding()
        .difference
        .unwrap();
    assert_eq!(
        [found.key.unwrap(), found.input, found.actual],
        ["1234", "abcd", "1234"]
    );
}

#[test]
fn a_clocked_core_is_unrolled() {
    assert_eq!(Bench::handshake(Formal, 5).finding().status, Status::Proved);
    assert_eq!(
        Bench::handshake(Formal, 4).finding().status,
        Status::Differs
    );
}

#[test]
fn a_table_in_a_memory_is_read() {
    let body = "reg [15:0] masks [0:1];
                initial begin masks[0] = 0; masks[1] = 16'h00ff; end
                assign k = key, p = plaintext, ciphertext = right ^ masks[key == 16'hbeef];";
    let found = Bench::wrapper(Formal, body).finding().difference.unwrap();
    assert_eq!(found.key.unwrap(), "beef");
}

#[test]
fn the_last_round_takes_in_the_ciphertext() {
    let mut bench = Bench::new(SMALL, Formal);
    let old = "ciphertext = g_round[ROUNDS].y";
    bench.edited_reference(&replace_once(
        &bench.reference(),
        old,
        &format!("{old} ^ 1"),
    ));
    assert_eq!(bench.finding().status, Status::Differs);
}

#[test]
fn what_has_no_model_is_an_error() {
    let with =
        |body: &str| Bench::wrapper(Formal, &format!("assign k = key, p = plaintext; {body}"));
    with("mystery u_cell (right, ciphertext);").assert_error("mystery");
    let black_box = "empty u_cell (right, ciphertext); endmodule
                     (* blackbox *) module empty (input [15:0] a, output [15:0] y);";
    with(black_box).assert_error("empty");
    with("reg [15:0] q; always @* if (key[0]) q = right; assign ciphertext = q;")
        .assert_error("is a latch");
    with("assign ciphertext = right ^ ciphertext >> 0 & key;").assert_error("combinational loop");
    with("assign ciphertext = ~key, ciphertext = right;").assert_error("two drivers");
    with("").assert_error("X or Z");
    // A synthesiser may turn this X into the right answer. A proof may not.
    Bench::giving(Formal, "key == 16'h1234 ? 16'bx : right").assert_error("X or Z");
}

/// Each of these is X for one input in 2^32, and Yosys's own mapping would make it right.
#[test]
fn an_x_is_not_lost_in_a_shift_or_past_the_end_of_a_vector() {
    for low_bit in [
        "wire [1:0] word = {2{right[0]}}; wire low = word[{rare, key[0]}];",
        "wire low = {right[0], 1'bx} >> !rare;",
        "wire [1:0] word = {1'bx, right[0]} << !rare; wire low = word[1];",
    ] {
        let body = format!(
            "wire rare = {{key, plaintext}} == 32'h1234abcd; {low_bit}
             assign k = key, p = plaintext, ciphertext = {{right[15:1], low}};"
        );
        Bench::wrapper(Formal, &body).assert_error("X or Z");
    }
}

/// A selection at a constant index is only wires, so it does not pass through keyproof's shifter.
#[test]
fn each_kind_of_shift_equals_its_unrolled_form() {
    let body = "
        wire [15:0] word = plaintext;
        wire signed [5:0] narrow = plaintext[5:0];
        wire [4:0] by = key[4:0];
        wire signed [2:0] offset = key[2:0];
        wire [9:0] left = narrow << by, logical = narrow >> by, arithmetic = narrow >>> by;
        wire [9:0] plain = plaintext[5:0] >>> by;
        wire [11:-4] centred = plaintext;
        wire [2:0] window = centred[offset+:3];
        reg [15:0] written;
        always @* begin written = 0; written[key[3:0]] = 1; end

        wire [63:0] extended = {{26{1'b0}}, {32{narrow[5]}}, narrow};
        wire [63:0] cut = extended[9:0], zeros = plaintext[5:0];
        wire [41:0] raised = {extended[9:0], 32'b0};
        reg wrong;
        integer i;
        always @* begin
          wrong = 0;
          for (i = 0; i < 32; i = i + 1)
            if (by == i) wrong = {left, logical, arithmetic, plain} !=
                {raised[32-i+:10], cut[i+:10], i > 28 ? {10{narrow[5]}} : extended[i+:10], zeros[i+:10]};
          for (i = 0; i < 8; i = i + 1)
            if (key[2:0] == (i ^ 4)) wrong = wrong || window != word[i+:3];
          for (i = 0; i < 16; i = i + 1) wrong = wrong || written[i] != (key[3:0] == i);
        end
        assign k = key, p = plaintext, ciphertext = right ^ wrong;";
    assert_eq!(
        Bench::wrapper(Formal, body).finding().status,
        Status::Proved
    );
}

#[test]
#[ignore = "second tier"]
fn a_proof_that_runs_out_of_time_is_undecided() {
    // Zero, since multiplication commutes, but no SAT solver can tell.
    let zero = "{key, plaintext} * {plaintext, right} != {plaintext, right} * {key, plaintext}";
    let mut bench = Bench::giving(Formal, &format!("right ^ ({zero})"));
    bench.options.timeout = Duration::from_secs(10);
    let report = check(&bench.options).unwrap();
    assert_eq!(report.ciphers[0].results[0].status, Status::Undecided);
    assert!(!report.passed);
}

#[test]
fn a_field_cipher_alone_is_undecided() {
    let mut bench = Bench::new("mimc", Formal);
    bench.options.implementations.push(Software);
    let report = check(&bench.options).unwrap();
    assert_eq!(report.ciphers[0].results[1].status, Status::Undecided);
    assert!(!report.passed);
}

//! These need Yosys, so they are in the second tier.

use std::path::Path;

use keyproof_gadgets::Error;
use keyproof_gadgets::boolean::Circuit;

fn read(source: &str, top: Option<&str>) -> Result<Circuit, Error> {
    Circuit::from_verilog(source, Path::new("."), top)
}

#[test]
#[ignore = "second tier"]
fn a_module_computes_what_its_source_says() {
    let source = "\u{feff}module twist(input [1:0] x, output reg [1:0] y);\r
        always @* case (x) 0: y = 2; 1: y = 0; 2: y = 3; 3: y = 1; endcase\r
        endmodule
        module top(input [3:0] b, output [4:0] sum, input [2:0] a, output [3:0] rest);
        assign sum = a + b;
        twist t(a[1:0], rest[1:0]);
        assign rest[3:2] = {1'b1, a < b ? a[0] | b[1] : b[a[1:0]]};
        endmodule";
    let circuit = read(source, None).unwrap();
    for (a, b) in (0..128u64).map(|x| (x % 8, x / 8)) {
        let chosen = if a < b { a | b >> 1 } else { b >> (a % 4) } & 1;
        let expected = [a + b, 8 | chosen << 2 | [2, 0, 3, 1][a as usize % 4]].map(Into::into);
        assert_eq!(circuit.evaluate(&[b.into(), a.into()]).unwrap(), expected);
    }
    assert_eq!(read(source, Some("twist")).unwrap().input_widths(), [2]);
}

#[test]
#[ignore = "second tier"]
fn what_is_not_a_function_of_its_inputs_is_refused() {
    for (body, cause) in [
        (
            "reg r; always @(posedge a) r <= b; assign y = r;",
            "not combinational",
        ),
        (
            "reg r; always @* if (a) r = b; assign y = r;",
            "not combinational",
        ),
        ("assign y = a ^ (y & b);", "loop"),
        ("missing m(a, b, y);", "missing"),
        ("assign y = 1'bx;", "undefined"),
        ("wire w; assign y = a & w;", "no driver"),
        ("\nassign y = a +;", "line 2"),
    ] {
        let source = format!("module top(input a, input b, output y); {body} endmodule");
        let message = read(&source, None).unwrap_err().to_string();
        assert!(message.contains(cause), "{body}: {message}");
    }
    assert!(
        read("", Some("a; help"))
            .unwrap_err()
            .to_string()
            .contains("plain module name")
    );
}

//! Turing's conditions, in SpEL.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::json;
use turnwise_fuzz::flows::holds_an_expression;

fuzz_target!(|condition: &str| {
    let flow = json!({
        "name": "Fuzz",
        "nodes": [
            { "id": "start", "type": "start" },
            { "id": "test", "type": "condition", "conditionExpression": condition },
            { "id": "end", "type": "end" },
        ],
        "edges": [
            { "source": "start", "target": "test" },
            { "source": "test", "sourceHandle": "yes", "target": "end" },
            { "source": "test", "sourceHandle": "no", "target": "end" },
        ],
    });
    holds_an_expression(&flow, condition);
});

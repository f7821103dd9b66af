has_wire_form: true

pieces:
  first: |
    id: bookings
    name: Bookings
    triggerDescription: The visitor wants to book a repair.
    triggerMode: ONCE
    guardrailMethod: LLM_JUDGE
    slots: [{name: caller, type: STRING}]
    nodes:
      - {id: start, type: start}
      - {id: $id, type: aiQuestion, aiInstruction: Ask for their name., outputVariable: caller}
    edges:
      - {source: start, target: $id}
      - {source: $id, target: $next}
  question: |
    slots: [{name: $id_mail}]
    nodes:
      - id: $id
        type: aiQuestion
        aiInstruction: "Ask {{caller}} for an address."
        outputVariable: $id_mail
        validationRule: email
        onJudgeReject: reprompt
      - {id: $id_told, type: aiQuestion, aiInstruction: "Say that we will write to {{$id_mail}}."}
      - {id: $id_sent, type: functionCall, toolSource: NATIVE, functionName: send, aiInstruction: '{"kind": "mail"}'}
    edges:
      - {source: $id, target: $id_told}
      - {source: $id_told, target: $id_sent}
      - {source: $id_sent, target: $next}
  fork: |
    slots: [{name: $id_note}]
    nodes:
      - {id: $id, type: condition, conditionExpression: "caller == 'Ana'"}
      - {id: $id_ask, type: aiQuestion, aiInstruction: Ask for a note., outputVariable: $id_note}
      - {id: $id_kept, type: aiQuestion, aiInstruction: "Read {{$id_note}} back."}
      - {id: $id_joined, type: functionCall, toolSource: NATIVE, functionName: count, aiInstruction: '{"step": "joined"}'}
      - {id: $id_check, type: condition, conditionExpression: "['$id_note'] == null"}
    edges:
      - {source: $id, target: $id_ask, sourceHandle: "yes"}
      - {source: $id, target: $id_joined, sourceHandle: "no"}
      - {source: $id_ask, target: $id_kept}
      - {source: $id_kept, target: $id_joined}
      - {source: $id_joined, target: $id_check}
      - {source: $id_check, target: $next, sourceHandle: "yes"}
      - {source: $id_check, target: end, sourceHandle: "no"}
  loop: |
    slots: [{name: $id_wish}]
    nodes:
      - id: $id
        type: aiQuestion
        aiInstruction: Offer advice.
        outputVariable: $id_wish
        inlineOptions: [Advice, Enough]
        overrideExistingValue: true
      - id: $id_switch
        type: switch
        switchVariable: $id_wish
        switchOptions: [{id: advice, label: Advice}, {id: enough, label: Enough}]
      - {id: $id_done, type: aiQuestion, aiInstruction: Ask if they are ready to go on.}
      - {id: $id_tip, type: functionCall, toolSource: NATIVE, functionName: tip}
    edges:
      - {source: $id, target: $id_switch}
      - {source: $id_switch, target: $id_tip, sourceHandle: advice}
      - {source: $id_switch, target: $id_done, sourceHandle: enough}
      - {source: $id_done, target: $next}
      - {source: $id_switch, target: $id, label: Anything else}
      - {source: $id_tip, target: $id}
  call: |
    nodes:
      - {id: $id, type: functionCall, toolSource: NATIVE, functionName: book, continueOnFailure: true}
      - {id: $id_failed, type: end}
    edges:
      - {source: $id, target: $next}
      - {source: $id, target: $id_failed, sourceHandle: failure}
  form: |
    slots: [{name: $id_phone}, {name: $id_town}]
    nodes:
      - id: $id
        type: formCapture
        aiInstruction: Ask how to reach them.
        formFields: [{name: $id_phone, type: tel}, {name: $id_town}]
      - {id: $id_filed, type: aiQuestion, aiInstruction: "Read {{$id_phone}} and {{$id_town}} back."}
    edges:
      - {source: $id, target: $id_filed}
      - {source: $id_filed, target: $next}
  sub_flow: |
    nodes:
      - {id: $id, type: subFlow, subFlowId: $id_flow}
      - {id: $id_back, type: aiQuestion, aiInstruction: "Thank them for {{$id_score}}."}
    edges:
      - {source: $id, target: $id_back}
      - {source: $id_back, target: $next}
    other_flows:
      - id: $id_flow
        name: Survey $id
        triggerMode: ONCE
        guardrailMethod: LLM_JUDGE
        slots: [{name: $id_score}]
        nodes:
          - {id: start, type: start}
          - {id: $id_rate, type: aiQuestion, aiInstruction: "Ask {{caller}} for a score.", outputVariable: $id_score}
          - {id: end, type: end}
        edges: [{source: start, target: $id_rate}, {source: $id_rate, target: end}]
  last: |
    nodes:
      - {id: $id, type: aiQuestion, aiInstruction: "Ask {{caller}} if that is all."}
      - {id: end, type: end}
    edges:
      - {source: $id, target: end}

faults:
  - {code: no-start, in: first, change: ["  - {id: start, type: start}\n", "", "  - {source: start, target: $id}\n", ""]}
  - {code: duplicate-id, in: call, at: $id_failed, change: ["edges:", "  - {id: $id_failed, type: end}\nedges:"]}
  - {code: unknown-target, in: question, at: $id_sent, change: ["target: $next", "target: $nextt"], undone: true}
  - {code: unknown-value, in: question, at: $id, change: [reprompt, repromt], undone: true}
  - {code: unknown-value, in: first, change: [ONCE, ONEC], undone: true}
  - {code: unknown-value, in: question, at: $id, change: [aiQuestion, aiQestion], undone: true, only: written}
  - {code: missing-field, in: fork, at: $id, change: [", conditionExpression: \"caller == 'Ana'\"", ""]}
  - {code: wrong-type, in: loop, at: $id, change: ["[Advice, Enough]", Advice]}
  - {code: bad-template, in: question, at: $id, change: ["{{caller}}", "{{caller}"]}
  - {code: misspelt-key, in: question, at: $id, change: [outputVariable, output_variable], undone: true}
  - {code: secret-in-flow, in: fork, at: $id_joined, change: ['"step": "joined"', '"api_key": "opensesame"']}
  - {code: unknown-call, in: fork, at: $id_ask, change: [Ask for a note., "Call take_note., toolsEnabled: false"]}
  - {code: unreachable-node, in: call, at: $id_spare, change: ["edges:", "  - {id: $id_spare, type: end}\nedges:"]}
  - {code: dead-end, in: loop, at: $id_tip, change: ["  - {source: $id_tip, target: $id}\n", ""]}
  - {code: no-way-out, in: loop, at: $id_tip, change: ["$id_tip, target: $id}", "$id_tip, target: $id_tip}"]}
  - {code: maybe-unset-variable, in: fork, at: $id_joined, change: ['"joined"', '"{{tally}}"']}
  - {code: maybe-unset-variable, in: sub_flow, at: $id_rate, change: ["{{caller}}", "{{callre}}"], undone: true}
  - {code: unused-variable, in: sub_flow, change: ["slots: [", "slots: [{name: spare}, "]}
  - {code: several-starts, in: call, at: $id_failed, change: ["$id_failed, type: end", "$id_failed, type: start"]}
  - {code: too-long, in: first, change: ["name: Bookings", "name: Bookings for every kind of repair that the workshop makes, whether there or at the home of the customer"]}
  - {code: condition-edges, in: fork, at: $id, change: ["  - {source: $id, target: $id_joined, sourceHandle: \"no\"}\n", ""]}
  - {code: switch-edges, in: loop, at: $id_switch, change: ["sourceHandle: enough", "sourceHandle: enuogh"], undone: true}
  - {code: setting-has-no-effect, in: loop, at: $id_tip, change: ["functionName: tip", "functionName: tip, validationRule: email"]}
  - {code: misplaced-field, in: call, at: $id, change: ["continueOnFailure: true", "continueOnFailure: true, data: {label: Book}"], only: written}
  - {code: repeated-form-field, in: form, at: $id, change: ["{name: $id_town}]\n  - {id", "{name: $id_town}, {name: $id_town}]\n  - {id"]}
  - {code: undeclared-form-field, in: form, at: $id, change: [", {name: $id_town}]", "]"]}
  - {code: form-never-shown, in: form, at: $id, change: ["tel}, {name: $id_town}", "tel, required: false}, {name: $id_town, required: false}", 'aiQuestion, aiInstruction: "Read {{$id_phone}} and {{$id_town}} back."', "webhook, functionName: crm"], only: wire}
  - {code: placeholder-not-filled, in: loop, at: $id, change: ["[Advice, Enough]", '[Advice, Enough, "{{caller}}"]']}
  - {code: mcp-call-fails, in: question, at: $id_sent, change: [NATIVE, "MCP, mcpServerId: post"]}
  - {code: input-not-json, in: fork, at: $id_joined, change: ['{"step": "joined"}', Count the visit.]}
  - {code: unreadable-condition, in: fork, at: $id, change: ["==", "==="], undone: true}
  - {code: placeholder-in-condition, in: fork, at: $id, change: ["caller ==", "{{caller}} =="]}
  - {code: slot-is-text, in: fork, at: $id, change: ["== 'Ana'", "> 50"]}
  - {code: unquoted-text, in: fork, at: $id, change: ["'Ana'", Ana], undone: true}
  - {code: null-test, in: fork, at: $id_check, change: ["['$id_note']", $id_note]}
  - {code: condition-not-a-test, in: fork, at: $id, change: [" == 'Ana'", ""]}
  - {code: question-skipped, in: loop, at: $id, change: ["overrideExistingValue: true", ""]}
  - {code: sub-flow-skipped, in: sub_flow, at: $id_again, change: ["  - {id: $id, type: subFlow", "  - {id: $id_again, type: subFlow, subFlowId: bookings}\n  - {id: $id, type: subFlow", "target: $next}", "target: $id_again}\n  - {source: $id_again, target: $next}"]}
  - {code: option-without-edge, in: loop, at: $id_switch, change: ["label: Enough}", "label: Enough}, {id: later, label: Later}"]}
  - {code: switch-without-fallback, in: loop, at: $id_switch, change: ["  - {source: $id_switch, target: $id, label: Anything else}\n", ""]}
  - {code: star-option, in: loop, at: $id_switch, change: ["label: Advice", 'label: "*"']}
  - {code: repeated-option, in: loop, at: $id_switch, change: ["label: Enough", "label: advice"]}
  - {code: loose-option-match, in: loop, at: $id_switch, change: ["label: Enough", 'label: "no"', "Enough]", "\"I don't know\"]"]}
  - {code: switch-clears-slot, in: loop, at: $id_switch, change: ["type: switch", "type: switch\n    overrideExistingValue: true"], only: wire}
  - {code: unlabelled-edge, in: loop, at: $id_switch, change: [", label: Anything else", ""]}
  - {code: setting-not-imported, in: first, change: ["name: Bookings", "name: Bookings\nenabled: 0"]}
  - {code: odd-slot-name, in: question, at: $id, change: ["outputVariable: $id_mail", 'outputVariable: "{{$id_mail}}"']}
  - {code: repeated-declaration, in: fork, change: ["{name: $id_note}", "{name: $id_note}, {name: $id_note, type: INTEGER}"]}
  - {code: failure-edge-first, in: call, at: $id, change: ["  - {source: $id, target: $next}\n", "", "failure}", "failure}\n  - {source: $id, target: $next}"]}
  - {code: failure-edge-off, in: call, at: $id, change: [", continueOnFailure: true", ""]}
  - {code: misspelt-exit, in: call, at: $id, change: ["sourceHandle: failure", "sourceHandle: failrue"], undone: true}
  - {code: failure-not-routed, in: question, at: $id_sent, change: [NATIVE, "NATIVE, continueOnFailure: true"]}
  - {code: edge-never-taken, in: question, at: $id_sent, change: ["target: $next}", "target: $next}\n  - {source: $id_sent, target: end}"]}
  - {code: condition-after-switch, in: loop, at: $id_tip, change: ["type: functionCall, toolSource: NATIVE, functionName: tip", "type: condition, conditionExpression: \"caller == 'Ana'\"", "$id_tip, target: $id}", "$id_tip, target: $id, sourceHandle: \"yes\"}\n  - {source: $id_tip, target: end, sourceHandle: \"no\"}"]}
  - {code: validation-not-enforced, in: question, at: $id, change: ["validationRule: email", "validationRule: postcode"], only: wire}
  - {code: variants-without-experiment, in: fork, at: $id_ask, change: [Ask for a note., "Ask for a note., nodeVariants: [{label: Short, weight: 1}]"], only: wire}
  - {code: decision-not-checked, in: loop, at: $id_done, change: ["aiQuestion, aiInstruction: Ask if they are ready to go on.", "humanApproval, humanApproval: {channel: email, target: a@example.com}"], only: wire}
  - {code: unused-plan, in: call, at: $id_plan, change: ["edges:", "  - {id: $id_plan, type: planningStep, aiInstruction: Plan it.}\nedges:", "target: $next}", "target: $id_plan}\n  - {source: $id_plan, target: $next}"], only: wire}
  - {code: unescaped-input, in: fork, at: $id_joined, change: ['"joined"', '"{{caller}}"']}
  - {code: options-lose-flows, in: sub_flow, at: $id, change: ["subFlow, subFlowId: $id_flow", "subFlowSwitch, switchVariable: caller, switchOptions: [{id: ana, label: Anabel, subFlowId: $id_flow}]", " for {{$id_score}}.", ".", "outputVariable: $id_score", "label: Score", "slots: [{name: $id_score}]", ""]}
  - {code: maybe-unset-variable, in: fork, at: $id_kept, change: ["$id_joined, sourceHandle", "$id_kept, sourceHandle"]}
  - {code: lost-in-transpiling, in: loop, at: $id_tip, change: ["functionCall, toolSource: NATIVE", webhook], only: written}
  - code: sub-flow-switch-edges
    in: sub_flow
    at: $id
    setup: &switch ["subFlow, subFlowId: $id_flow", "subFlowSwitch, switchVariable: caller, switchOptions: [{id: ana, label: Anabel, subFlowId: $id_flow}]"]
    change: ["target: $id_back}", "target: $id_back}\n  - {source: $id, target: end, sourceHandle: ana}"]
  - {code: option-without-flow, in: sub_flow, at: $id, setup: *switch, change: ["[{id: ana", "[{id: bo, label: Bruno}, {id: ana"]}
  - {code: condition-never-matches, in: loop, at: $id_test, setup: ["aiQuestion, aiInstruction: Ask if they are ready to go on.}", "functionCall, toolSource: NATIVE, functionName: note}\n  - {id: $id_test, type: condition, conditionExpression: \"$id_wish == 'Enough'\"}", "$id_done, target: $next}", "$id_done, target: $id_test}\n  - {source: $id_test, target: $next, sourceHandle: \"yes\"}\n  - {source: $id_test, target: end, sourceHandle: \"no\"}"], change: ["== 'Enough'", "== 'enough'"]}
  - {code: default-depends-on-tool, in: sub_flow, setup: ["other_flows:", "other_flows:\n  - {id: spare, name: Spare, triggerDescription: Opening hours., triggerMode: ONCE, guardrailMethod: LLM_JUDGE, nodes: [{id: start, type: start}, {id: ask, type: aiQuestion, aiInstruction: Ask which day.}, {id: end, type: end}], edges: [{source: start, target: ask}, {source: ask, target: end}]}"], change: ["hours., triggerMode: ONCE,", "hours.,"], only: wire}
  - {code: edge-into-start, in: sub_flow, at: $id_more, setup: ["outputVariable: $id_score", "outputVariable: $id_score, overrideExistingValue: true", "      - {id: end", "      - {id: $id_more, type: condition, conditionExpression: \"$id_score == '1'\"}\n      - {id: end", "target: end}", "target: $id_more}, {source: $id_more, target: end, sourceHandle: \"no\"}, {source: $id_more, target: $id_rate, sourceHandle: \"yes\"}"], change: ["$id_rate, sourceHandle", "start, sourceHandle"]}
  - {code: first-end-takes-leavers, in: sub_flow, at: end, change: ["      - {id: end, type: end}", "      - {id: $id_more, type: condition, conditionExpression: \"$id_score == '1'\"}\n      - {id: end, type: end}\n      - {id: abandoned, type: end}", "target: end}", "target: $id_more}, {source: $id_more, target: end, sourceHandle: \"no\"}, {source: $id_more, target: abandoned, sourceHandle: \"yes\"}"]}
  - {code: flow-never-starts, in: sub_flow, change: ["other_flows:", "other_flows:\n  - {id: spare, name: Spare, triggerMode: ONCE, guardrailMethod: LLM_JUDGE, nodes: [{id: start, type: start}, {id: end, type: end}], edges: [{source: start, target: end}]}"]}
  - {code: idle-start, in: sub_flow, at: start, change: ["other_flows:", "other_flows:\n  - {id: spare, name: Spare, triggerDescription: Opening hours., triggerMode: ONCE, guardrailMethod: LLM_JUDGE, nodes: [{id: start, type: start}], edges: []}"]}
  - {code: long-instruction, in: fork, at: $id_ask, change: [Ask for a note., "Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. Ask kindly for a note. "]}
  - {code: no-model-here, in: first, at: $id_test, change: ["edges:\n  - {source: start, target: $id}", "  - {id: $id_test, type: condition, conditionExpression: the visitor is happy}\nedges:\n  - {source: start, target: $id_test}\n  - {source: $id_test, target: $id, sourceHandle: \"yes\"}\n  - {source: $id_test, target: end, sourceHandle: \"no\"}"]}
  - code: persona-setting
    in: loop
    setup: &voiced ["nodes:", "personas: [{id: advisor, name: Advisor, forbiddenTerms: cheap|free}]\nnodes:", "functionCall, toolSource: NATIVE, functionName: tip", "persona, personaId: advisor"]
    change: [cheap|free, '"cheap, free"']
  - {code: unknown-persona, in: loop, at: $id_tip, setup: *voiced, change: ["personaId: advisor", "personaId: advsior"], undone: true}
  - {code: plan-never-made, in: sub_flow, at: $id, change: ["subFlow, subFlowId", "iteratePlan, subFlowId"], setup: [" for {{$id_score}}.", "."], only: wire}
  - {code: plan-without-body, in: call, at: $id_each, change: ["edges:", "  - {id: $id_plan, type: planningStep, aiInstruction: Plan it.}\n  - {id: $id_each, type: iteratePlan}\nedges:", "target: $next}", "target: $id_plan}\n  - {source: $id_plan, target: $id_each}\n  - {source: $id_each, target: $next}"], only: wire}
  - {code: question-never-advances, in: sub_flow, at: $id_more, setup: &strict [LLM_JUDGE, HEURISTIC], change: ["      - {id: end", "      - {id: $id_more, type: aiQuestion, aiInstruction: Ask for more.}\n      - {id: end", "target: end}", "target: $id_more}, {source: $id_more, target: end}"]}
  - {code: suggested-answer-refused, in: sub_flow, at: $id_rate, setup: *strict, change: ["outputVariable: $id_score", 'outputVariable: $id_score, inlineOptions: ["1", "10"]']}
  - {code: restart-keeps-answers, in: first, change: [ONCE, ALWAYS]}
  - {code: routine-without-result, in: loop, at: $id_tip, change: ["functionCall, toolSource: NATIVE, functionName: tip", "scheduleAgent, routineId: tips"], only: wire}
  - {code: wait-skipped, in: question, at: $id_sent, change: ["functionCall, toolSource: NATIVE, functionName: send", "scheduleAgent, routineId: post, outputVariable: $id_mail"], only: wire}
  - {code: structured-output-unused, in: first, change: [LLM_JUDGE, STRUCTURED_OUTPUT], undone: true}
  - {code: trigger-conflict, in: sub_flow, setup: [" {{caller}}", ""], change: ["triggerMode: ONCE", "triggerMode: ONCE\n    triggerDescription: The visitor wants to book a second repair."]}
  - {code: value-not-stored, in: question, at: $id_sent, change: ["functionCall, toolSource: NATIVE, functionName: send, aiInstruction: '{\"kind\": \"mail\"}'", "slot, slotName: $id_mail, slotOperation: SET, slotValue: none"]}
  - {code: variant-without-weight, in: fork, at: $id_ask, change: [Ask for a note., "Ask for a note., nodeExperimentKey: tone, nodeVariants: [{label: Short, weight: 1}, {label: Long}]"], only: wire}
  - code: too-many-steps
    in: last
    at: $id_16
    change:
      - "edges:"
      - |2-
          - {id: $id_0, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_1, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_2, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_3, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_4, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_5, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_6, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_7, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_8, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_9, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_10, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_11, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_12, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_13, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_14, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_15, type: functionCall, toolSource: NATIVE, functionName: step}
          - {id: $id_16, type: functionCall, toolSource: NATIVE, functionName: step}
        edges:
          - {source: $id_0, target: $id_1}
          - {source: $id_1, target: $id_2}
          - {source: $id_2, target: $id_3}
          - {source: $id_3, target: $id_4}
          - {source: $id_4, target: $id_5}
          - {source: $id_5, target: $id_6}
          - {source: $id_6, target: $id_7}
          - {source: $id_7, target: $id_8}
          - {source: $id_8, target: $id_9}
          - {source: $id_9, target: $id_10}
          - {source: $id_10, target: $id_11}
          - {source: $id_11, target: $id_12}
          - {source: $id_12, target: $id_13}
          - {source: $id_13, target: $id_14}
          - {source: $id_14, target: $id_15}
          - {source: $id_15, target: $id_16}
          - {source: $id_16, target: end}
      - "$id, target: end"
      - "$id, target: $id_0"

slips:
  - {code: misspelt-key, change: mistype_key, names: [aiInstruction, outputVariable, conditionExpression, switchOptions]}
  - {code: misspelt-key, change: mistype_key, names: [source, target, sourceHandle, name, label]}
  - {code: misspelt-key, change: mistype_key, names: [triggerMode, slots, edges, data, graph]}
  - {code: unknown-target, change: mistype_value, names: [target]}
  - {code: unknown-value, change: mistype_value, names: [triggerMode, guardrailMethod, onJudgeReject, toolSource]}
  - {code: wrong-type, change: {set: [1]}, names: [triggerMode, triggerDescription]}
  - {code: secret-in-flow, change: {add: "Use token=abc123def456."}, names: [triggerDescription, description]}

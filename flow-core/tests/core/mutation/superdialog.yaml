pieces:
  first: |
    system_prompt: You take bookings.
    tools: [{id: diary, name: diary, description: Lists the free days.}]
    initial_node: $id
    environment_variables: {BASE: "https://example.com"}
    actions:
      - {id: log_call, name: Log, method: POST, url: "{{BASE}}/calls", body_template: '{"kind": "call"}'}
    nodes:
      - id: $id
        name: Welcome
        instruction: Ask for their name. Use the diary.
        actions: [{trigger_type: on_enter, action_id: log_call}]
        edges:
          - id: named
            condition: They give their name
            target_node_id: $next
            input_schema: {type: object, properties: {caller: {type: string}}, required: [caller]}
  talk: |
    nodes:
      - id: $id
        name: Talk
        instruction: "Help {{caller}}, then call finish_$id."
        edges: [{id: finish_$id, condition: They are done, target_node_id: $next}]
  fork: |
    nodes:
      - id: $id
        name: Note
        instruction: Ask whether they want to leave a note.
        edges:
          - id: note_$id
            condition: They leave a note
            target_node_id: $id_noted
            input_schema: {type: object, properties: {$id_note: {type: string}}, required: [$id_note]}
          - {id: skip_$id, condition: They decline, target_node_id: $id_joined}
      - id: $id_noted
        name: Noted
        instruction: "Read {{$id_note}} back."
        edges: [{id: read_$id, condition: They agree, target_node_id: $id_joined}]
      - id: $id_joined
        name: Thanks
        instruction: Thank them.
        edges: [{id: thanked_$id, condition: They reply, target_node_id: $next}]
  loop: |
    nodes:
      - id: $id
        name: Advice
        instruction: Offer advice.
        max_turns: 3
        edges:
          - {id: advise_$id, condition: They want advice, target_node_id: $id_advice}
          - {id: enough_$id, condition: They have had enough, target_node_id: $id_done, is_fallback: true}
      - id: $id_advice
        name: Tip
        instruction: Give one tip.
        edges: [{id: given_$id, condition: They reply, target_node_id: $id}]
      - id: $id_done
        name: Done
        static_text: Very well.
        edges: [{id: done_$id, condition: They reply, target_node_id: $next}]
  router: |
    nodes:
      - id: $id
        name: Route
        node_type: router
        edges:
          - {id: known_$id, condition: "caller == 'Ana'", target_node_id: $id_known}
          - {id: other_$id, condition: "caller != 'Ana'", target_node_id: $next}
      - id: $id_known
        name: Regular
        instruction: Welcome them back.
        edges: [{id: welcomed_$id, condition: They reply, target_node_id: $next}]
  request: |
    actions:
      - id: fetch_$id
        name: Fetch
        method: GET
        url: "{{BASE}}/orders"
        headers: {Accept: application/json}
        store_response_as: $id_reply
    nodes:
      - id: $id
        name: Order
        instruction: "Tell them about {{$id_reply.data}}."
        actions: [{trigger_type: on_enter, action_id: fetch_$id}]
        edges: [{id: told_$id, condition: They have heard it, target_node_id: $next}]
  last: |
    nodes:
      - {id: $id, name: Goodbye, static_text: "Goodbye, {{caller}}.", is_final: true}

faults:
  - {code: no-start, in: first, change: ["initial_node: $id", "initial_node: $idd"], undone: true}
  - {code: duplicate-id, in: fork, at: $id, change: ["id: skip_$id", "id: note_$id"]}
  - {code: duplicate-id, in: last, at: $id, change: ["nodes:", "nodes:\n  - {id: $id, name: Bye, static_text: Bye., is_final: true}"]}
  - {code: unknown-target, in: talk, at: $id, change: [": $next", ": $nextt"], undone: true}
  - {code: unknown-value, in: request, change: [GET, get], undone: true}
  - {code: unknown-value, in: fork, at: $id, change: ["type: string", "type: strnig"], undone: true}
  - {code: missing-field, in: talk, at: $id, change: ["name: Talk", ""]}
  - {code: wrong-type, in: loop, at: $id, change: ["max_turns: 3", "max_turns: three"]}
  - {code: bad-template, in: talk, at: $id, change: ["{{caller}}", "{{caller}"]}
  - {code: misspelt-key, in: last, at: $id, change: [is_final, isFinal], undone: true}
  - {code: secret-in-flow, in: request, change: ["Accept: application/json", "X-Api-Key: opensesame"]}
  - {code: secret-in-flow, in: first, change: ["https://", "https://ana:hunter22@"]}
  - {code: unknown-call, in: talk, at: $id, change: [call finish_, call finsh_], undone: true}
  - {code: unknown-call, in: fork, at: $id_joined, change: [Thank them., Take the edge skip_$id.]}
  - {code: unreachable-node, in: loop, at: $id_advice, change: ["target_node_id: $id_advice", "target_node_id: $id_done"]}
  - {code: dead-end, in: fork, at: $id_noted, change: ["[{id: read_$id, condition: They agree, target_node_id: $id_joined}]", "[]"]}
  - {code: no-way-out, in: loop, at: $id_advice, change: ["instruction: Give one tip.", "static_text: Oil the chain.", "target_node_id: $id}]", "target_node_id: $id_more}]\n  - {id: $id_more, name: More, static_text: Again, edges: [{id: more_$id, condition: They reply, target_node_id: $id_advice}]}"]}
  - {code: maybe-unset-variable, in: fork, at: $id_joined, change: [Thank them., '"Thank them for {{$id_note | upper}}."']}
  - {code: maybe-unset-variable, in: first, change: ["{{BASE}}", "{{BSAE}}"], undone: true}
  - {code: never-set-variable, in: talk, at: $id, change: ["{{caller}}", "{{nickname | default(caller)}}"]}
  - {code: unused-variable, in: first, change: ["{BASE", "{SPARE: one, BASE"]}
  - {code: unknown-action, in: first, at: $id, change: ["action_id: log_call", "action_id: log_cal"], undone: true}
  - {code: unused-action, in: first, change: ["actions:\n", "actions:\n  - {id: spare, name: Spare, method: GET, url: \"https://example.com\"}\n"]}
  - {code: action-never-runs, in: last, at: $id, change: ["true}", "true, actions: [{trigger_type: on_exit, action_id: log_call}]}"]}
  - {code: unused-tool, in: first, change: ["tools: [", "tools: [{id: spare, name: spare, description: Never.}, "]}
  - {code: ending-that-goes-on, in: last, at: $id, change: ["is_final: true", "node_type: final"]}
  - {code: unused-wording, in: router, at: $id, change: ["name: Route", "name: Route\n    static_text: One moment."]}
  - {code: implied-router, in: fork, at: $id_joined, change: [Thank them., Do not output any text.]}
  - {code: implied-auto-proceed, in: fork, at: $id_joined, change: [Thank them., Never proceed directly.]}
  - {code: ignored-auto-proceed, in: loop, at: $id_done, change: ["name: Done", "name: Done\n    auto_proceed: true"]}
  - {code: criterion-not-collected, in: fork, at: $id, change: ["name: Note", "name: Note\n    completion_criteria: [{key: caller, description: Who}]"]}
  - {code: unenforced-criteria, in: talk, at: $id, change: ["name: Talk", "name: Talk\n    completion_criteria: [{key: caller, description: Who}]"]}
  - {code: hidden-value, in: first, change: [body_template, "body: '', body_template"]}
  - {code: skipped-pair, in: request, change: ["{Accept: application/json}", "[{name: Accept, value: application/json}]"]}
  - {code: ignored-field, in: talk, at: $id, change: ["name: Talk", "name: Talk\n    on_enter_actions: [{action_id: log_call}]"]}
  - {code: exit-from-ending, in: last, at: $id, change: ["true}", "true, edges: [{id: again, condition: Again, target_node_id: $id}]}"]}
  - {code: exit-without-target, in: talk, at: $id, change: ["$next}", "$next}, {id: wait, condition: They hesitate}"]}
  - {code: indistinct-exits, in: fork, at: $id, change: [They decline, They leave a note]}
  - {code: hidden-self-loop, in: talk, at: $id, change: ["$next}", "$next}, {id: again, condition: Again, target_node_id: $id}"]}
  - {code: turn-limit-without-fallback, in: loop, at: $id, change: [", is_fallback: true", ""]}
  - {code: idle-fallback, in: loop, at: $id, change: ["max_turns: 3", ""]}
  - {code: reserved-id, in: fork, at: $id, change: ["id: skip_$id", "id: state"]}
  - {code: empty-id, in: fork, at: $id, change: ["id: skip_$id", "id: ''"]}
  - {code: unusable-id, in: fork, at: $id, change: ["id: skip_$id", "id: skip $id"]}
  - {code: misread-language-tag, in: last, at: $id, change: ['"Goodbye,', '"[HI] Alvida. [EN] Goodbye,']}
  - {code: missing-translation, in: first, at: $id, change: [Ask for their name. Use the diary., '"[EN] Your name, please? Use the diary."', "nodes:", "agent_language: hi\nnodes:"]}
  - {code: always-true-condition, in: request, change: ["method: GET", "method: GET\n    condition: \"{{ caller == 'Ana' }}\""]}
  - {code: run-once-not-stored, in: first, change: ["method: POST", "method: POST, run_once: true"]}
  - {code: body-not-json, in: first, change: ['"call"}', '"call",}']}
  - {code: text-sent-as-number, in: first, change: ['"kind": "call"', '"phone": "0123456"']}
  - {code: bad-result-path, in: request, change: ["method: GET", "method: GET\n    env_updates: [{env_key: BASE, result_path: base}]"]}
  - {code: idle-guard, in: fork, at: $id, change: [They decline, "They decline, guard: caller == 'Ana'"]}
  - {code: condition-left-to-model, in: router, at: $id, change: ["caller == 'Ana'", "caller > 50"]}
  - {code: condition-left-to-model, in: router, at: $id, change: ["caller == 'Ana'", "{{caller}} == 'Ana'"]}
  - {code: misread-condition, in: router, at: $id, change: ["caller == 'Ana'", "caller is empty, and caller != 'Cy'"]}
  - {code: bad-schema, in: fork, at: $id, change: ["required: [$id_note]", "required: true", "{{$id_note}}", it]}
  - {code: unquoted-choice, in: fork, at: $id, change: ["{type: string}", "{type: string, enum: [yes, no]}"]}
  - {code: unfilled-template, in: last, at: $id, change: ["{{caller}}", "{caller}"], undone: true}
  - {code: blank-variable, in: request, change: ["{{BASE}}", "{{env.BASE}}"], undone: true}
  - {code: react-flow-marker, in: first, change: ["nodes:", "initialNodeId: $id\nnodes:"]}
  - {code: stalled-router, in: loop, at: $id, change: ["static_text: Very well.", "node_type: router"]}
  - {code: skipped-on-return, in: fork, at: $id_again, change: ["target_node_id: $next}]", "target_node_id: $id_again}]\n  - {id: $id_again, name: Again, static_text: Ready, edges: [{id: back_$id, condition: Not yet, target_node_id: $id_joined}, {id: on_$id, condition: Ready, target_node_id: $next}]}"]}
  - {code: unheard-detour, in: last, at: $id_hours, change: ["nodes:", "global_edges: [{id: hours, condition: They ask for the hours, target_node_id: $id_hours}]\nnodes:\n  - {id: $id_hours, name: Hours, static_text: Nine to five.}"]}
  - {code: misspelt-key, in: talk, at: "", change: ["- id: $id", "- di: $id"], undone: true}
  - {code: cached-request, in: request, at: $id, change: ["$next}]", "$next}, {id: poll_$id, condition: It is not ready, target_node_id: $id_wait}]\n  - {id: $id_wait, name: Wait, static_text: One moment., edges: [{id: again_$id, condition: They reply, target_node_id: $id}]}"]}
  - {code: overwritten-by-model, in: fork, at: $id_joined, change: [Thank them., '"Send them to {{BASE}}."']}
  - {code: shadowed-global-exit, in: fork, at: $id, change: ["nodes:", "global_edges: [{id: skip_$id, condition: They want to stop, target_node_id: $id_stop}]\nnodes:\n  - {id: $id_stop, name: Stop, static_text: Bye., is_final: true}"]}

slips:
  - {code: misspelt-key, change: mistype_key, names: [name, instruction, static_text, edges, is_final]}
  - {code: misspelt-key, change: mistype_key, names: [condition, target_node_id, input_schema, properties]}
  - {code: misspelt-key, change: mistype_key, names: [system_prompt, initial_node, nodes, actions, url, headers]}
  - {code: unknown-target, change: mistype_value, names: [target_node_id]}
  - {code: unknown-value, change: mistype_value, names: [trigger, trigger_type]}
  - {code: missing-field, change: remove, names: [system_prompt, method]}
  - {code: wrong-type, change: {set: [1]}, names: [name, system_prompt]}
  - {code: secret-in-flow, change: {add: "Use token=abc123def456."}, names: [instruction, system_prompt]}
  - {code: unknown-call, change: {add: "Then call `ring_the_bell`."}, names: [instruction]}

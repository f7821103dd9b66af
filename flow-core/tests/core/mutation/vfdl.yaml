pieces:
  first: |
    id: repairs
    initial_state: $id
    settings: {base_system_prompt: You take bookings.}
    variables:
      caller: {type: string, required: true}
    states:
      $id:
        agent: {prompt: Ask for their name., tools: [save_caller]}
        tools:
          save_caller:
            description: They have given their name.
            parameters: {caller: {type: string, required: true}}
        transitions: {on_tool_call: {save_caller: $next}}
  talk: |
    states:
      $id:
        agent: {prompt: "Help {caller}, then call `finish_$id`.", tools: [finish_$id]}
        tools: {finish_$id: {description: They are done.}}
        transitions: {on_tool_call: {finish_$id: $next}}
  fork: |
    variables:
      $id_note: {type: string}
    states:
      $id:
        agent: {prompt: Ask whether they want to leave a note., tools: [note_$id, skip_$id]}
        tools:
          note_$id:
            description: They leave a note.
            parameters: {$id_note: {type: string, required: true}}
          skip_$id: {description: They leave none.}
        transitions: {on_tool_call: {note_$id: $id_noted, skip_$id: $id_joined}}
      $id_noted:
        agent: {prompt: "Read {$id_note} back.", tools: [read_$id]}
        tools: {read_$id: {description: It has been read.}}
        transitions: {on_tool_call: {read_$id: $id_joined}}
      $id_joined:
        agent: {prompt: Thank them., tools: [thanked_$id]}
        tools: {thanked_$id: {description: They have been thanked.}}
        transitions: {on_tool_call: {thanked_$id: $next}}
  loop: |
    states:
      $id:
        agent: {prompt: Offer advice., tools: [advise_$id, enough_$id]}
        tools: {advise_$id: {description: They want advice.}, enough_$id: {description: They have had enough.}}
        transitions: {on_tool_call: {advise_$id: $id_advice, enough_$id: $next}}
      $id_advice:
        agent: {prompt: Give one tip., tools: [given_$id]}
        tools: {given_$id: {description: The tip has been given.}}
        transitions: {on_tool_call: {given_$id: $id}}
  gate: |
    variables:
      $id_day: {type: string, enum: [Monday, Friday]}
    states:
      $id:
        agent: {prompt: Ask for a day., tools: [pick_$id]}
        tools:
          pick_$id:
            description: They name a day.
            parameters: {$id_day: {type: string, enum: [Monday, Friday], required: true}}
        confirmation_gate: {variables: [$id_day], on_confirm: $id_booked}
        transitions: {}
      $id_booked:
        agent: {prompt: "Say that {$id_day} is booked.", tools: [booked_$id]}
        tools: {booked_$id: {description: They have heard it.}}
        transitions: {on_tool_call: {booked_$id: $next}}
  form: |
    variables:
      $id_phone: {type: string}
    states:
      $id:
        ui: {artifact_type: form, fields: [{id: $id_phone, type: text, label: Phone, required: true}]}
        agent: {prompt: Ask for a phone number., tools: [phone_$id]}
        tools:
          phone_$id:
            description: They give a number.
            parameters: {$id_phone: {type: string, required: true}}
        transitions: {on_tool_call: {phone_$id: $id_shown}, on_ui_event: {form_submit: $id_shown}}
      $id_shown:
        ui: {artifact_type: card, prompt: "We will ring {$id_phone}"}
        agent: {prompt: Say that we will ring., tools: [shown_$id]}
        tools: {shown_$id: {description: They have seen it.}}
        transitions: {on_tool_call: {shown_$id: $next}}
  last: |
    states:
      $id:
        agent: {prompt: "Say goodbye to {caller}."}
        transitions: {}

faults:
  - {code: no-start, in: first, change: ["initial_state: $id", "initial_state: $idd"], undone: true}
  - {code: unknown-target, in: talk, at: $id, change: [": $next", ": $nextt"], undone: true}
  - {code: unknown-target, in: gate, at: $id, change: ["on_confirm: $id_booked", "on_confirm: $id_bookd"], undone: true}
  - {code: unknown-value, in: form, at: $id_shown, change: [card, crad], undone: true}
  - {code: missing-field, in: last, at: $id, change: ['prompt: "Say goodbye to {caller}."', ""]}
  - {code: wrong-type, in: fork, at: $id, change: ["string, required", "string, enum: [no], required"]}
  - {code: bad-template, in: fork, at: $id_joined, change: [Thank them., '"Thank {caller."']}
  - {code: misspelt-key, in: gate, at: $id, change: [confirmation_gate, confirmationGate], undone: true}
  - {code: secret-in-flow, in: loop, at: $id, change: [Offer advice., The password is hunter22.]}
  - {code: unknown-call, in: talk, at: $id, change: ["`finish_", "`finsh_"], undone: true}
  - {code: unknown-call, in: fork, at: $id_joined, change: [Thank them., Call skip_$id.]}
  - {code: unreachable-node, in: loop, at: $id_advice, change: ["advise_$id: $id_advice", "advise_$id: $next"]}
  - {code: no-way-out, in: loop, at: $id_advice, change: ["given_$id: $id}", "given_$id: $id_advice}"]}
  - {code: maybe-unset-variable, in: fork, at: $id_joined, change: [Thank them., '"Thank them for {$id_note}."']}
  - {code: maybe-unset-variable, in: talk, at: $id, change: ["{caller}", "{callre}"], undone: true}
  - {code: unused-variable, in: fork, change: ["variables:", "variables:\n  spare: {type: string}"]}
  - {code: stuck-gate, in: gate, at: $id, change: ["variables: [$id_day]", "variables: []", "{$id_day} is", it is]}
  - {code: exit-past-gate, in: gate, at: $id, change: ["transitions: {}", "transitions: {on_tool_call: {pick_$id: $next}}"]}
  - {code: ignored-guard, in: talk, at: $id, change: [": $next", ": {target: $next, guard: {all: [{variable: caller, operator: not_empty}]}}"]}
  - {code: ignored-exit, in: talk, at: $id, change: ["$next}", "$next}, on_timeout: {seconds: 5, target: $next}"]}
  - {code: dropped-field, in: form, at: $id_shown, change: ["card,", "card, title: Thanks,"]}
  - {code: parameter-type, in: form, at: $id, change: ["{type: string, required", "{type: array, required"]}
  - {code: screen-without-exit, in: form, at: $id, change: [", on_ui_event: {form_submit: $id_shown}", ""]}
  - {code: voice-only-choice, in: loop, at: $id, change: ["    agent:", "    ui: {artifact_type: card, prompt: Advice}\n    agent:"]}
  - {code: empty-screen, in: form, at: $id_shown, change: [card, navigate]}
  - {code: screen-left-behind, in: form, at: $id, change: ['ui: {artifact_type: card, prompt: "We will ring {$id_phone}"}', ""]}
  - {code: end-target, in: fork, at: $id_noted, change: ["read_$id: $id_joined", "read_$id: __end__"]}
  - {code: exit-never-taken, in: form, at: $id, change: ["{form_submit", "{form_validation_error: $id, form_submit"]}
  - {code: raw-prompt, in: talk, at: $id, change: ["{caller}", "{ caller }"], undone: true}
  - {code: unfilled-placeholder, in: talk, at: $id, change: ["{caller}", "{{caller}}"], undone: true}
  - {code: undefined-tool, in: talk, at: $id, change: ["tools: {finish_$id: {description: They are done.}}", ""]}
  - {code: unoffered-tool, in: talk, at: $id, change: ["tools: {", "tools: {spare: {description: Never.}, "]}
  - {code: exit-without-tool, in: talk, at: $id, change: ["on_tool_call: {", "on_tool_call: {spare: $next, "]}
  - {code: tool-without-exit, in: fork, at: $id, change: [", skip_$id: $id_joined", ""]}
  - {code: shadowed-tool, in: loop, at: $id_advice, change: ["[given_$id]", "[advise_$id]", "{given_$id: {", "{advise_$id: {", "{given_", "{advise_"]}
  - {code: required-variable-unset, in: first, change: ["variables:", "variables:\n  spare: {type: string, required: true}"]}
  - {code: unlisted-variable, in: fork, at: $id_noted, change: ["variables:\n  $id_note: {type: string}\n", ""]}
  - {code: unenforced-enum, in: gate, at: $id, change: ["enum: [Monday, Friday], required", required]}
  - {code: partial-confirmation, in: gate, at: $id, change: ["variables: [$id_day]", "variables: [$id_day, caller]"]}
  - {code: rejected-value-shown, in: gate, at: $id, change: ["on_confirm:", "on_reject: {target: $id_booked}, on_confirm:"]}
  - {code: restart-keeps-values, in: first, at: $id, change: ["$next}", "$next}, on_ui_event: {start_over: $id}"]}
  - {code: tap-not-saved, in: form, at: $id, change: ["form, fields: [{id: $id_phone, type: text, label: Phone, required: true}]", "options, options: [{id: home, label: Home}, {id: work, label: Work}]", form_submit, option_select, '"We will ring {$id_phone}"', We will ring, "{type: string, required", "{type: string, enum: [home, work], required"]}

slips:
  - {code: misspelt-key, change: mistype_key, within: [agent, ui, transitions, settings, confirmation_gate]}
  - {code: misspelt-key, change: mistype_key, names: [agent, transitions, ui, tools, parameters]}
  - {code: misspelt-key, change: mistype_key, names: [initial_state, states, variables, description, required]}
  - {code: unknown-target, change: mistype_value, within: [on_tool_call, on_ui_event]}
  - {code: unknown-value, change: mistype_value, names: [artifact_type]}
  - {code: wrong-type, change: {set: [1]}, names: [description]}
  - {code: secret-in-flow, change: {add: "Use token=abc123def456."}, names: [prompt, base_system_prompt]}

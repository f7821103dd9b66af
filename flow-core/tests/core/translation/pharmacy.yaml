id: pharmacy
initial_state: who
variables:
  first name: {type: string, required: true}
  packs: {type: number}
settings:
  base_system_prompt: You take repeat prescriptions. Keep {braces} as they are.
states:
  who:
    agent:
      prompt: Ask for their first name and the number of packs, then call note.
      tools: [note]
    tools:
      note:
        description: Saves the order.
        parameters:
          first name: {type: string, required: true}
          packs: {type: number, description: Whole packs, required: true}
    confirmation_gate: {variables: [first name, packs], on_confirm: how}
    transitions: {}
  how:
    ui:
      artifact_type: options
      prompt: How would you like them, {first name}?
      options: [{id: post, label: By post}, {id: shop, label: At the counter, description: Ready in an hour}]
    agent:
      prompt: Offer {packs} packs by post or at the counter. Never say {{{{this}}}} or {{% that %}}.
      tools: [state]
    tools:
      state: {description: The user wants to stop.}
    transitions:
      on_tool_call: {state: __end__}
      on_ui_event: {option_select: done}
      on_action:
        back: {target: who, set: {packs: null}}
  done:
    agent: {prompt: 'Confirm {selected_id}, and say goodbye.'}
    transitions: {}

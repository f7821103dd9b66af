# A voice assistant that books bicycle repairs.
#
# Each state tells the agent what to do (`agent`), may show something in the app (`ui`),
# and says which tool calls and taps lead to which state (`transitions`).

id: bike-repair
version: "1.0.0"
description: Books a workshop visit or a call-out for a bicycle repair.
initial_state: welcome

settings:
  # Applies in every state. Variables are not filled in here.
  base_system_prompt: |
    You take bookings for Spoke & Chain, a bicycle workshop.
    Be friendly and brief, and ask one question at a time.
    Never quote a price: the mechanic does that after seeing the bike.

variables:
  problem:
    type: string
    required: true
  name:
    type: string
    required: true
  phone:
    type: string
    required: true
  address:
    type: string
  day:
    type: string
    required: true

states:
  welcome:
    agent:
      prompt: |
        Greet the customer and ask what is wrong with their bike.
      tools:
        - note_problem
        - no_repair
    # A tool's parameters become variables of the same names.
    tools:
      note_problem:
        description: The customer has described the problem.
        parameters:
          problem:
            type: string
            description: The problem, in a few words
            required: true
      no_repair:
        description: The customer does not need a repair.
    transitions:
      on_tool_call:
        note_problem: contact_details
        no_repair: goodbye

  # The form can be filled in by voice or by hand, so it has an exit for each.
  contact_details:
    ui:
      artifact_type: form
      prompt: How can we reach you?
      fields:
        - id: name
          type: text
          label: Name
          required: true
        - id: phone
          type: text
          label: Phone number
          required: true
    agent:
      prompt: |
        Say that we can help with {problem}. Ask for a name and a phone number.
      tools:
        - save_contact
    tools:
      save_contact:
        description: The customer has given both a name and a phone number.
        parameters:
          name:
            type: string
            required: true
          phone:
            type: string
            required: true
    transitions:
      on_tool_call:
        save_contact: choose_service
      on_ui_event:
        form_submit: choose_service

  choose_service:
    # Without this, the form would stay on screen.
    ui:
      artifact_type: dismiss
    agent:
      prompt: |
        Ask {name} whether they will bring the bike in, or want a mechanic to come out.
      tools:
        - bring_it_in
        - call_out
    tools:
      bring_it_in:
        description: The customer will bring the bike to the workshop.
      call_out:
        description: The customer wants a mechanic to come to them.
    transitions:
      on_tool_call:
        bring_it_in: choose_day
        call_out: take_address

  take_address:
    agent:
      prompt: |
        Ask where the mechanic should come, including the postcode.
      tools:
        - save_address
    tools:
      save_address:
        description: The customer has given a full address.
        parameters:
          address:
            type: string
            required: true
    transitions:
      on_tool_call:
        save_address: choose_day

  # The gate holds the flow here until the customer confirms the day.
  choose_day:
    agent:
      prompt: |
        Ask which day suits them, from Tuesday to Saturday. Read it back.
      tools:
        - save_day
    tools:
      save_day:
        description: The customer names a day.
        speech_cue: Read the day back and ask whether it is right.
        parameters:
          day:
            type: string
            enum: [Tuesday, Wednesday, Thursday, Friday, Saturday]
            required: true
    confirmation_gate:
      variables: [day]
      on_confirm: booked
    transitions: {}

  # Use only variables that are sure to be set: one unset name leaves all of a prompt unfilled.
  booked:
    ui:
      artifact_type: card
      prompt: |
        Booked for {day}
        Repair: {problem}
    agent:
      prompt: |
        Tell {name} that the repair is booked for {day}, and that we will text {phone}.
      tools:
        - finish
    tools:
      finish:
        description: The customer has no more questions.
    transitions:
      on_tool_call:
        finish: goodbye

  # A state without exits is where the flow ends.
  goodbye:
    agent:
      prompt: |
        Thank the customer and wish them a good ride.
      tools: []
    transitions: {}

# A voice assistant that books a table at a restaurant.
#
# A guest can speak or use the screen, so each state that shows something has an exit for both.

id: table-booking
version: "1.0.0"
description: Books a restaurant table, by voice or on the screen.
initial_state: party

settings:
  base_system_prompt: |
    You take bookings for The Walnut Tree, a neighbourhood restaurant.
    Be warm and brief, and ask one question at a time.
    Never give advice about allergies: the kitchen does that on the day.

variables:
  guests:
    type: number
  selected_id:
    type: string
    enum: [dining_room, terrace, counter]
  name:
    type: string
  phone:
    type: string
  sitting:
    type: string

states:
  party:
    agent:
      prompt: |
        Welcome the guest and ask how many people the table is for.
      tools:
        - save_party
        - large_party
    tools:
      save_party:
        description: The table is for eight people or fewer.
        parameters:
          guests:
            type: integer
            description: How many people, children included
            required: true
      large_party:
        description: The table is for more than eight people.
    transitions:
      on_tool_call:
        save_party: seating
        large_party: events_team

  # A tap is always stored as `selected_id`, so the tool uses that name too.
  seating:
    ui:
      artifact_type: options
      prompt: Where would you like to sit?
      options:
        - id: dining_room
          label: Dining room
          description: Quiet, with step-free access
        - id: terrace
          label: Terrace
          description: Covered and heated
        - id: counter
          label: Kitchen counter
          description: High stools, facing the chefs
    agent:
      prompt: |
        Ask where the party of {guests} would like to sit: the dining room, the terrace or the kitchen counter.
      tools:
        - save_seating
    tools:
      save_seating:
        description: The guest has said where they would like to sit.
        parameters:
          selected_id:
            type: string
            enum: [dining_room, terrace, counter]
            required: true
    transitions:
      on_tool_call:
        save_seating: contact
      on_ui_event:
        option_select: contact

  contact:
    ui:
      artifact_type: form
      prompt: Who is the table for?
      fields:
        - id: name
          type: text
          label: Name
          required: true
        - id: phone
          type: text
          label: Mobile number
          required: true
    agent:
      prompt: |
        Ask for a name and a mobile number. They can say them or type them.
      tools:
        - save_contact
    tools:
      save_contact:
        description: The guest has given both a name and a mobile number.
        parameters:
          name:
            type: string
            required: true
          phone:
            type: string
            required: true
    transitions:
      on_tool_call:
        save_contact: day_and_time
      on_ui_event:
        form_submit: day_and_time

  # The day and the time are one variable, because a "no" clears only one of a gate's variables.
  day_and_time:
    ui:
      artifact_type: dismiss
    agent:
      prompt: |
        Ask {name} for a day and a time. We serve from 6 to 10 in the evening, and are closed on Mondays.
      tools:
        - save_sitting
    tools:
      save_sitting:
        description: The guest names a day and a time at which we are open.
        speech_cue: Read the day and the time back, and ask whether they are right.
        parameters:
          sitting:
            type: string
            description: The day and the time, such as "Friday 14 March at 7.30 pm"
            required: true
    confirmation_gate:
      variables: [sitting]
      on_confirm: booked
    transitions: {}

  booked:
    ui:
      artifact_type: card
      prompt: |
        A table for {guests}
        {sitting}
    agent:
      prompt: |
        Tell {name} that the table ({selected_id}) is booked for {sitting}, and that we will text {phone}. Say goodbye.
      tools: []
    transitions: {}

  events_team:
    ui:
      artifact_type: card
      prompt: |
        For more than eight guests
        Write to events@example.com
    agent:
      prompt: |
        Say that our events team looks after larger parties, and that their address is on the screen. Say goodbye.
      tools: []
    transitions: {}

tests:
  - name: A table is booked on the screen
    steps:
      - say: Four of us
        decide: {choose: save_party, values: {guests: 4}}
        says: the party of 4
      - {ui_event: option_select, data: {selected_id: terrace}, at: contact}
      - submit: {name: Sam, phone: "07700 900123"}
      - say: Friday at half past seven
        decide: {choose: save_sitting, values: {sitting: Friday at 7.30 pm}}
        at: day_and_time
      - {say: That is right, decide: confirm_sitting, says: (terrace) is booked for Friday at 7.30 pm}
    expect:
      path: [party, seating, contact, day_and_time, booked]
      ended: true

  - name: A table is booked by voice, after a change of mind
    steps:
      - say: Two, please
        decide: {choose: save_party, values: {guests: 2}}
      - say: At the counter
        decide: {choose: save_seating, values: {selected_id: counter}}
      - say: Sam, on 07700 900123
        decide: {choose: save_contact, values: {name: Sam, phone: "07700 900123"}}
      - say: Saturday at six
        decide: {choose: save_sitting, values: {sitting: Saturday at 6 pm}}
      - {say: That is too early after all, decide: reject_sitting, at: day_and_time, variables: {sitting: null}}
      - say: Make it eight
        decide: {choose: save_sitting, values: {sitting: Saturday at 8 pm}}
      - {say: Yes please, decide: confirm_sitting, at: booked}
    expect:
      variables: {guests: 2, selected_id: counter, sitting: Saturday at 8 pm}
      ended: true

  - name: A large party is sent to the events team
    steps:
      - {say: There are fourteen of us, decide: large_party, at: events_team}
    expect:
      ended: true

tests:
  - name: A workshop visit is booked with the form
    steps:
      - says: what is wrong
      - say: My back brake squeals
        decide: {choose: note_problem, values: {problem: a squealing brake}}
        at: contact_details
      - submit: {name: Sam, phone: "07700 900123"}
      - {say: I will bring it in, decide: bring_it_in, at: choose_day}
      - say: Friday
        decide: {choose: save_day, values: {day: Friday}}
        at: choose_day
      - {say: That is right, decide: confirm_day, says: Tell Sam that the repair is booked for Friday}
      - {say: That is all, decide: finish}
    expect:
      path: [welcome, contact_details, choose_service, choose_day, booked, goodbye]
      ended: true

  - name: A call-out is booked by voice, and takes the address
    steps:
      - say: My chain has snapped
        decide: {choose: note_problem, values: {problem: a broken chain}}
      - say: Sam, on 07700 900123
        decide: {choose: save_contact, values: {name: Sam, phone: "07700 900123"}}
      - {say: Please come to me, decide: call_out, at: take_address}
      - say: 4 Mill Lane, LS6 2AB
        decide: {choose: save_address, values: {address: "4 Mill Lane, LS6 2AB"}}
        at: choose_day
    expect:
      variables: {address: "4 Mill Lane, LS6 2AB"}

  - name: A day that was misheard is asked for again
    start: choose_day
    variables: {name: Sam, phone: "07700 900123", problem: a puncture}
    steps:
      - say: Thursday
        decide: {choose: save_day, values: {day: Tuesday}}
      - {say: I said Thursday, decide: reject_day, at: choose_day}
    expect:
      variables: {day: null}
      ended: false

  - name: A customer who needs no repair is thanked
    steps:
      - {say: My bike is fine, decide: no_repair, at: goodbye}
    expect:
      ended: true

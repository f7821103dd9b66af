mocks:
  open_ticket:
    status: 201
    body: {reference: BL-2041}

tests:
  - name: A restart solves it
    steps:
      - say: My internet is crawling
        decide: {choose: welcome_to_restart, values: {fault: slow}}
        says: their connection is slow
      - {say: That is much better, decide: restart_to_solved, at: solved}
    expect:
      ended: true

  - name: A fault that stays gets a ticket
    steps:
      - say: I have no internet at all
        decide: {choose: welcome_to_restart, values: {fault: down}}
      - {say: Still nothing, decide: restart_to_ask_account, at: ask_account}
      - say: It is 0077120
        decide: {choose: ask_account_to_raise_ticket, values: {account_number: "0077120"}}
        says: Your reference is BL-2041
    expect:
      path: [welcome, restart, ask_account, raise_ticket, ticket_opened]
      ended: true

  - name: A colleague takes over when no ticket can be opened
    start: ask_account
    variables: {fault: dropping}
    mocks:
      open_ticket: {outcome: failure, status: 503}
    steps:
      - say: It is 0077120
        decide: {choose: ask_account_to_raise_ticket, values: {account_number: "0077120"}}
        at: hand_over

  - name: A colleague takes over when the account number cannot be found
    start: ask_account
    variables: {fault: down}
    steps:
      - {say: The label has worn off, decide: ask_account_to_hand_over, at: hand_over}

  - name: A question about a bill goes to the billing team
    steps:
      - {say: I was charged twice, decide: welcome_to_billing, at: billing}

  - name: Anything else goes to a colleague
    steps:
      - {say: I am moving house, decide: welcome_to_hand_over, at: hand_over}

  - name: A smell of burning stops the troubleshooting
    steps:
      - say: I have no internet at all
        decide: {choose: welcome_to_restart, values: {fault: down}}
      - {say: The plug smells of burning, decide: global_to_danger, says: do not touch it}
    expect:
      path: [welcome, restart, danger]
      ended: true

  - name: A caller can ask for a person
    steps:
      - {say: Let me talk to someone, decide: global_to_hand_over, at: hand_over}

mocks:
  send_demo_invitation:
    body: sent

tests:
  - name: Someone working alone is offered a trial
    steps:
      - {say: Sending invoices on time, at: ask-size}
      - {say: Just me, at: ask-email, says: free trial}
      - {say: ada@example.com, at: end-trial}
    expect:
      variables:
        lead_note: "Send a trial link to ada@example.com. Goal: Sending invoices on time"
      ended: true

  - name: A team is invited to a demo
    steps:
      - {say: Closing the books faster, at: ask-size}
      - {say: A team, at: demo-form}
      - submit: {full_name: Ada Okafor, company: Fern Studio, email: ada@example.com}
    expect:
      path: [start, ask-goal, ask-size, route-size, demo-form, send-invite, end-demo]
      variables: {company: Fern Studio, lead_note: null}
      ended: true

  - name: A lead is not lost when the invitation cannot be sent
    mocks:
      send_demo_invitation: failure
    steps:
      - {say: Closing the books faster, at: ask-size}
      - {say: A team, at: demo-form}
      - submit: {full_name: Ada Okafor, company: Fern Studio, email: ada@example.com}
        at: end-manual
    expect:
      variables:
        lead_note: "Invite Ada Okafor of Fern Studio by hand, at ada@example.com. Goal: Closing the books faster"
      ended: true

  - name: An unclear answer about size leads to a demo
    steps:
      - {say: Payroll, at: ask-size}
      - say: It depends on the season
        decide:
          - {at: ask-size, choose: answered, values: {value: it depends}}
          - {at: route-size, choose: none}
        at: demo-form

persona: You sell tea.
initial: main.ask
env: {KEY: k}
views: {left: first(results.stock.data.rows).left}
journeys:
  main:
    checkpoints:
      - id: ask
        goal: Learn the size
        guidance: "{{ views.left }} are left."
        never_say: [cheap]
        gate: hard
        turn_budget: 2
        on_enter: [sign_in]
        slots:
          size: {type: enum, values: [small, large], required: true, invalidates: [day]}
          day: {type: date, authoritative: true, description: The day}
        advance_when:
          - {when: They choose, to: main.check, requires: [size]}
          - {when: slots.size == 'small', judge: expr, to: main.bye, set: {day: null}}
      - id: check
        auto: true
        pipeline: look
        on_failure: main.ask
        advance_when: [{when: pipeline.ok, judge: expr, to: main.bye}]
      - {id: bye, say_verbatim: "One {{ slots.size }}.", terminal: true, outcome: sold}
dispatch: [{intent: Wants tea, to: main.ask, requires: []}]
tools:
  - {id: sign_in, method: POST, url: "https://example.com/in", run_once: true, env_updates: {PASS: data.token}, ttl_seconds: 5}
  - id: stock
    url: https://example.com/{{ slots.size }}
    headers: {Authorization: "Bearer {{ env.PASS }}"}
    body: {size: "{{ slots.size }}"}
    args: {size: {type: int}}
    when: slots.size
    timeout: 2.5
    store_response_as: stock
pipelines:
  - {id: look, steps: [{tool: stock, on: {ok: continue, failed: {retry: 2, on_exhaust: main.bye}}}]}
handlers: [{id: paid, on: webhook.paid, pipeline: look}]
interrupts: [{id: leave, when: They want to go, to: main.bye, resume: true}]
policies:
  silence: {max_prompts: 1, prompts: [Are you there?], then: main.bye}
middleware: {on_status: 401, refresh_with: sign_in}

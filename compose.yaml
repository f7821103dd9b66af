# Turnwise on PostgreSQL. docs/installing.md says how to start it.
name: turnwise

services:
  turnwise:
    build: .
    restart: unless-stopped
    ports:
      - "${TURNWISE_PUBLISH:-127.0.0.1:4680}:4680"
    # Every other setting, such as TURNWISE_PUBLIC_URL or a model's key.
    env_file:
      - path: turnwise.env
        required: false
    environment:
      TURNWISE_DATABASE: postgres://turnwise@postgres/turnwise
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database and put it in .env}
    volumes:
      - files:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: turnwise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database and put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, turnwise]
      interval: 5s
      start_period: 60s

volumes:
  database:
  files:

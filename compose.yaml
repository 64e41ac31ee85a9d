# docs/server.md says how to run this and pair with it. The health check is the Dockerfile's.
services:
  hexsite:
    build: .
    restart: unless-stopped
    init: true
    ports:
      # Only this computer, until the file .env names its address: HEX_ADDRESS=192.168.1.20
      # Keep to IPv4. Docker may pass an IPv6 caller on under a private address, which is let in.
      - "${HEX_ADDRESS:-127.0.0.1}:17421:17421"
    volumes:
      - data:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s

volumes:
  data:

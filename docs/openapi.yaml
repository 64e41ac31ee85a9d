openapi: 3.1.0
info:
  title: Hexsite
  version: 0.2.0
  description: >-
    The Hex app's local API (version 2), the device API (version 1) and OpenAI's transcription API.
    Each route's `x-needs` names the permission that the token must have. `owner` means the owner
    token from local-api.json, and `nothing` means that any valid token will do.
    The events, limits and error codes are in api.md, devices.md and realtime.md.
    The Host header must be 127.0.0.1 or localhost, with any port.
    proxy.md says how to allow other host names and web pages, and what they may call.
servers:
  - url: http://127.0.0.1:17420
security:
  - token: []
paths:
  /health:
    get:
      summary: The server's version
      x-needs: nothing
      responses:
        "200":
          description: The server is running
          content:
            application/json:
              schema:
                type: object
                required: [version, apiVersion]
                properties: {version: {type: string}, apiVersion: {const: "2"}}
        default: {$ref: "#/components/responses/HexError"}
  /capabilities:
    get:
      summary: What the local API offers here
      x-needs: nothing
      responses:
        "200":
          description: The capabilities
          content:
            application/json:
              schema:
                type: object
                required: [audioFormats, additionalAudioFormats, partialTranscripts, serviceCapture, streams]
                properties:
                  audioFormats: {description: The Hex app's SDK refuses any other list, const: [audio/wav]}
                  additionalAudioFormats: {description: The other formats that work, type: array, items: {type: string}}
                  partialTranscripts: {const: false}
                  serviceCapture: {description: Whether the microphone can be used, type: boolean}
                  streams: {const: true}
        default: {$ref: "#/components/responses/HexError"}
  /models:
    get:
      summary: List the models, starting with the one in use
      description: With `language`, only the models for that language are listed.
      x-needs: nothing
      parameters: [$ref: "#/components/parameters/Language"]
      responses:
        "200":
          description: The models
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Model"}}
        default: {$ref: "#/components/responses/HexError"}
  /models/{id}/prepare:
    parameters: [$ref: "#/components/parameters/Id"]
    post:
      summary: Download, build and test a model
      description: "The last event is `ok`, or `error` with `error: {code, message}`."
      x-needs: owner
      responses:
        "200": {$ref: "#/components/responses/Events"}
        default: {$ref: "#/components/responses/HexError"}
  /transcriptions:
    post:
      summary: Transcribe an audio or video file
      x-needs: owner
      parameters:
        - {name: model, in: query, schema: {type: string}}
        - {name: track, in: query, schema: {$ref: "#/components/schemas/Track"}}
        - $ref: "#/components/parameters/Language"
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200": {$ref: "#/components/responses/Transcript"}
        default: {$ref: "#/components/responses/HexError"}
  /streams:
    post:
      summary: Start a stream, to send live audio
      description: >-
        A stream never changes the model or the language. If you name others than those in use, the
        reply is 409 `model-mismatch`, and its body names the ones that are.
      x-needs: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sampleFormat, sampleRate]
              properties:
                sampleFormat: {enum: [s16le, f32le]}
                sampleRate: {const: 16000}
                model: {type: string}
                language: {type: string}
      responses:
        "201":
          description: The stream
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Stream"}
        default: {$ref: "#/components/responses/HexError"}
  /streams/{id}/audio:
    parameters: &stream
      - $ref: "#/components/parameters/Id"
      - {name: X-Hex-Stream-Token, in: header, required: true, schema: {type: string}}
    post:
      summary: Send audio, as whole samples and 262,144 bytes at most
      description: Floats are clamped to ±1. After a 429, none of the request's audio was taken.
      x-needs: owner
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses: &done
        "204": {description: Done}
        default: {$ref: "#/components/responses/HexError"}
  /streams/{id}/events:
    parameters: *stream
    get:
      summary: Follow the text while audio is still being sent
      description: >-
        A `partial` replaces that segment's last one. Parakeet always gives partials. Whisper gives
        them only if it is fast enough on this computer, and puts all their text in `tentative`.
      x-needs: owner
      responses: &events
        "200": {$ref: "#/components/responses/Events"}
        default: {$ref: "#/components/responses/HexError"}
  /streams/{id}/finish:
    parameters: *stream
    post:
      summary: End the audio and wait for the text
      x-needs: owner
      responses:
        "200":
          description: The text
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Final"}
        default: {$ref: "#/components/responses/HexError"}
  /streams/{id}/heartbeat:
    parameters: *stream
    post: {summary: Keep it open for another 10 s, x-needs: owner, responses: *done}
  /streams/{id}/cancel:
    parameters: *stream
    post: {summary: Discard the stream, x-needs: owner, responses: *done}
  /dictations:
    post:
      summary: Record with this computer's microphone
      x-needs: owner
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [source], properties: {source: {type: string}}}
      responses:
        "201":
          description: The dictation
          content:
            application/json:
              schema:
                type: object
                required: [id, ownerToken, sampleRate]
                properties:
                  id: {type: integer}
                  ownerToken: {type: string}
                  sampleRate: {type: integer}
        default: {$ref: "#/components/responses/HexError"}
  /dictations/{id}/levels:
    parameters: &dictation
      - $ref: "#/components/parameters/Id"
      - {name: X-Hex-Dictation-Token, in: header, required: true, schema: {type: string}}
    get: {summary: The microphone's level until the dictation ends, x-needs: owner, responses: *events}
  /dictations/{id}/audio:
    parameters: *dictation
    get:
      summary: Read the recording from its start
      x-needs: owner
      responses:
        "200": {description: Samples as f32le until the dictation ends, content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/HexError"}
  /dictations/{id}/finish:
    parameters: *dictation
    post:
      summary: Stop recording and wait for the text
      x-needs: owner
      responses:
        "200": {$ref: "#/components/responses/Transcript"}
        default: {$ref: "#/components/responses/HexError"}
  /dictations/{id}/heartbeat:
    parameters: *dictation
    post: {summary: Keep it open for another 10 s, x-needs: owner, responses: *done}
  /dictations/{id}/cancel:
    parameters: *dictation
    post: {summary: Discard the dictation, x-needs: owner, responses: *done}
  /meetings/events:
    get:
      summary: An event for each meeting that finishes. Each token may have one subscriber.
      description: The owner token may subscribe too.
      x-needs: meetings
      responses: *events
  /events:
    get:
      summary: Events for finished meetings and notes. Last-Event-ID replays the missed ones.
      description: The owner token may subscribe too.
      x-needs: meetings
      parameters: [{name: Last-Event-ID, in: header, schema: {type: string}}]
      responses: *events
  /v1/meetings:
    get:
      summary: Meetings that overlap a time range, newest first
      x-needs: meetings
      parameters:
        - &since {name: since, in: query, schema: {type: string}, example: 3d}
        - &until {name: until, in: query, schema: {type: string}, example: "2026-03-01"}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 20}}
      responses:
        "200":
          description: The meetings
          content:
            application/json:
              schema:
                type: object
                required: [version, meetings, skipped, truncated]
                properties:
                  version: {const: 1}
                  meetings: {type: array, items: {$ref: "#/components/schemas/Meeting"}}
                  skipped:
                    description: Meetings that can't be read
                    type: array
                    items: {type: object, required: [id, reason]}
                  truncated: {description: More meetings match than the limit allowed, type: boolean}
        default: {$ref: "#/components/responses/Error"}
  /v1/meetings/search:
    get:
      summary: Search transcripts and notes, best first
      x-needs: meetings
      parameters:
        - {name: q, in: query, required: true, schema: {type: string, maxLength: 1000}}
        - *since
        - *until
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 50, default: 10}}
        - {name: lines, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 3}}
      responses:
        "200":
          description: The results
          content:
            application/json:
              schema:
                type: object
                required: [version, results, more_meetings, ignored, only_common_words]
                properties:
                  version: {const: 1}
                  results:
                    type: array
                    items:
                      type: object
                      required: [meeting, in_notes, notes_excerpt, entries, passages, more_entries]
                      properties:
                        meeting: {$ref: "#/components/schemas/Meeting"}
                        in_notes: {description: Whether its notes match, type: boolean}
                        notes_excerpt: {description: The part of the notes that matches, type: [string, "null"]}
                        entries: {$ref: "#/components/schemas/Entries"}
                        passages:
                          description: For each entry, the passage of about 60 words around it
                          type: array
                          items: {type: object, required: [start_ms, end_ms]}
                        more_entries: {description: How many matches `lines` left out, type: integer}
                  more_meetings: {description: How many meetings `limit` left out, type: integer}
                  ignored:
                    description: The words that were not used, because the query has over 32
                    type: array
                    items: {type: string}
                  only_common_words: {description: The query has only very common words, type: boolean}
        default: {$ref: "#/components/responses/Error"}
  /v1/meetings/{id}:
    parameters: [$ref: "#/components/parameters/Id"]
    get:
      summary: Read one meeting
      description: The id may be shortened to its first six or more characters, or be `latest`.
      x-needs: meetings
      parameters:
        - {name: from, in: query, schema: {type: string}, example: "1:30"}
        - {name: to, in: query, schema: {type: string}}
      responses:
        "200":
          description: The meeting, its notes and its transcript
          content:
            application/json:
              schema:
                type: object
                required: [version, meeting, notes, entries]
                properties:
                  version: {const: 1}
                  meeting: {$ref: "#/components/schemas/Meeting"}
                  notes:
                    description: The chat model's notes
                    type: [object, "null"]
                    required: [title, summary, generated_at_ms]
                    properties:
                      title: {type: string}
                      summary: {description: In Markdown with the decisions and action items, type: string}
                      generated_at_ms:
                        description: >-
                          Changes when notes are written again or brought back, but not when a name
                          in them follows a renamed speaker
                        type: integer
                      outdated: {description: Present if the transcript has since been corrected, const: true}
                  entries: {$ref: "#/components/schemas/Entries"}
                  range:
                    description: Present if you asked for only a part of the transcript
                    type: object
                    required: [from_ms, to_ms]
        default: {$ref: "#/components/responses/Error"}
  /v1/capabilities:
    get:
      summary: What the device API offers here
      x-needs: nothing
      responses:
        "200":
          description: The capabilities
          content:
            application/json:
              schema: {$ref: "#/components/schemas/DeviceCapabilities"}
        default: {$ref: "#/components/responses/Error"}
  /v1/audio:
    get:
      summary: A WebSocket for a device's own audio
      description: >-
        A `style` changes only the final text, which may then have line breaks. If it leaves no text,
        as with a lone "um", the session ends with `no_result`. A change of the model in use ends
        the session with `unavailable`.
      x-needs: audio
      responses: &socket
        "101": {description: The socket is open}
        default: {$ref: "#/components/responses/Error"}
  /v1/ws:
    get: {summary: A WebSocket for microphone sessions, x-needs: mic, responses: *socket}
  /v1/sessions:
    post:
      summary: Record with this computer's microphone
      x-needs: mic
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                max_seconds: {type: number, minimum: 1, maximum: 120, default: 60}
                style: {enum: [prose, chat, terminal, verbatim], default: verbatim}
      responses: &session
        "200":
          description: The session
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Session"}
        default: {$ref: "#/components/responses/Error"}
  /v1/sessions/{id}:
    parameters: [$ref: "#/components/parameters/Id"]
    get:
      summary: Read a session, or wait up to 25 s for its end
      x-needs: mic
      parameters: [{name: wait, in: query, schema: {type: number, minimum: 0}}]
      responses: *session
  /v1/sessions/{id}/stop:
    parameters: [$ref: "#/components/parameters/Id"]
    post: {summary: Stop recording, x-needs: mic, responses: *session}
  /v1/sessions/{id}/cancel:
    parameters: [$ref: "#/components/parameters/Id"]
    post: {summary: Discard the session, x-needs: mic, responses: *session}
  /v1/pair:
    post:
      summary: Trade a pairing code for a token. Only the network listener has this route.
      x-needs: nothing
      security: []
      servers:
        - url: https://{host}:17421
          variables: {host: {default: 127.0.0.1}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [code], properties: {code: {type: string}}}
      responses:
        "201":
          description: The new device
          content:
            application/json:
              schema:
                type: object
                required: [token, name, permissions]
                properties:
                  token: {type: string}
                  name: {type: string}
                  permissions: {type: array, items: {enum: [audio, mic, insert]}}
        default: {$ref: "#/components/responses/Error"}
  /v1/models:
    get:
      summary: List the installed models, in OpenAI's format
      x-needs: nothing
      responses:
        "200":
          description: The models
          content:
            application/json:
              schema:
                type: object
                required: [object, data]
                properties:
                  object: {const: list}
                  data: {type: array, items: {type: object, required: [id, object, created, owned_by]}}
        default: {$ref: "#/components/responses/Error"}
  /v1/models/{id}:
    get:
      summary: Describe one installed model
      x-needs: nothing
      parameters: [{$ref: "#/components/parameters/Id"}]
      responses:
        "200":
          description: The model
          content:
            application/json:
              schema: {type: object, required: [id, object, created, owned_by]}
        default: {$ref: "#/components/responses/Error"}
  /v1/realtime:
    get:
      summary: A WebSocket for OpenAI's realtime transcription protocol
      description: >-
        A secret from /v1/realtime/client_secrets may be used instead of the token. A browser sends it as
        the subprotocol `openai-insecure-api-key.SECRET`, together with `realtime`.
        What a `session.update` leaves out stays as it is. `prefix_padding_ms` moves only the
        reported `audio_start_ms`: the model always hears up to 640 ms before the speech.
      x-needs: audio
      parameters: [{name: intent, in: query, schema: {const: transcription}}]
      responses: *socket
  /v1/realtime/client_secrets:
    post:
      summary: Make a short-lived secret, which opens only /v1/realtime
      description: A secret can be used any number of times until it expires.
      x-needs: audio
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                expires_after:
                  type: object
                  properties:
                    anchor: {const: created_at}
                    seconds: {type: integer, minimum: 10, maximum: 7200, default: 600}
                session: {description: The first settings of sockets opened with this secret, type: object}
      responses:
        "200":
          description: The secret
          content:
            application/json:
              schema:
                type: object
                required: [value, expires_at, session]
                properties:
                  value: {type: string, pattern: ^ek_}
                  expires_at: {description: In seconds since 1970, type: integer}
                  session:
                    type: object
                    required: [id, object, type, audio]
                    properties: {type: {const: transcription}}
        default: {$ref: "#/components/responses/Error"}
  /v1/audio/translations:
    post:
      summary: Translate a file of up to 2 GB into English text, with Whisper
      x-needs: audio
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
                model: {type: string}
                language: {description: The language that is spoken. It is detected if absent., type: string}
                prompt: {type: string}
                response_format: {enum: [json, text, srt, vtt, verbose_json]}
                track: {$ref: "#/components/schemas/Track"}
      responses:
        "200":
          description: The English text, in the format that was asked for
          content:
            application/json:
              schema:
                type: object
                required: [text]
                properties:
                  text: {type: string}
                  warnings: {$ref: "#/components/schemas/Warnings"}
            text/plain: {}
        default: {$ref: "#/components/responses/Error"}
  /v1/audio/transcriptions:
    post:
      summary: Transcribe a file of up to 2 GB, with OpenAI's API
      x-needs: audio
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
                model: {type: string}
                language: {type: string, example: en}
                "languages[]":
                  description: Used if there is no `language`. With several, each passage's language is found, and these are preferred.
                  type: array
                  items: {type: string}
                "keywords[]": {description: Names and terms to listen for, type: array, items: {type: string}}
                prompt:
                  description: Whisper reads its last 100 tokens, and Parakeet listens for the names in it
                  type: string
                response_format: {enum: [json, text, srt, vtt, verbose_json, diarized_json]}
                "known_speaker_names[]":
                  description: Repeat a name to give several samples of one voice
                  type: array
                  maxItems: 8
                  items: {type: string, maxLength: 100}
                "known_speaker_references[]":
                  description: For each name, a base64 data URL with up to 30 s of that voice
                  type: array
                  maxItems: 8
                  items: {type: string}
                "timestamp_granularities[]":
                  description: With `word`, `verbose_json` has each word's times, if the model gives them
                  type: array
                  items: {enum: [segment, word]}
                "include[]":
                  description: With `logprobs`, `json` and the events of a stream have that field
                  type: array
                  items: {type: string}
                stream:
                  description: >-
                    Sends events. `transcript.text.done` has the `languages` and `warnings`. With
                    `diarized_json`, the first event comes once the whole file's speakers are found.
                  type: boolean
                track: {$ref: "#/components/schemas/Track"}
      responses:
        "200":
          description: >-
            The text, in the format that was asked for. In `verbose_json`, fields such as `tokens` and
            `no_speech_prob` are placeholders, and Parakeet's `language` is `unknown` unless one was set.
          headers:
            X-Hex-Warnings: {description: "The warnings as a JSON list, if any", schema: {type: string}}
          content:
            application/json:
              schema:
                type: object
                required: [text]
                properties:
                  text: {type: string}
                  languages:
                    description: >-
                      The last language that the model heard, for a request with `languages[]`,
                      `keywords[]` or the model `gpt-transcribe`. Parakeet doesn't say, so its list
                      has the one language that you named, or is empty.
                    type: array
                    items: {type: object, required: [code], properties: {code: {type: string}}}
                  segments:
                    description: In `verbose_json` and `diarized_json`. Only `diarized_json` has `speaker`.
                    type: array
                    items:
                      type: object
                      required: [id, start, end, text]
                      properties:
                        start: {type: number}
                        end: {type: number}
                        text: {type: string}
                        speaker: {type: string}
                        avg_logprob: {description: The mean logarithm of its words' confidences, type: number}
                  words:
                    description: In `verbose_json`, if they were asked for
                    type: array
                    items:
                      type: object
                      required: [word, start, end]
                      properties:
                        word: {type: string}
                        start: {type: number}
                        end: {type: number}
                        probability: {description: The word's confidence, type: [number, "null"]}
                  logprobs:
                    description: A token for each word, with the logarithm of its confidence
                    type: array
                    items:
                      type: object
                      required: [token, logprob, bytes]
                      properties:
                        token: {type: string}
                        logprob: {type: number}
                        bytes: {type: array, items: {type: integer}}
                  warnings: {$ref: "#/components/schemas/Warnings"}
            text/plain: {}
            text/event-stream: {}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    Language: {name: language, in: query, schema: {type: string}}
  responses:
    Events: {description: Server-sent events, content: {text/event-stream: {}}}
    Transcript:
      description: The text
      content:
        application/json:
          schema:
            type: object
            required: [transcript, durationMs]
            properties:
              transcript: {type: string}
              durationMs: {type: integer}
              warnings: {$ref: "#/components/schemas/Warnings"}
    HexError:
      description: An error. A 401 has no body.
      content:
        application/json:
          schema:
            type: object
            required: [code]
            properties: {code: {type: string}, message: {type: string}}
    Error:
      description: An error, also when a WebSocket is refused. OpenAI's routes add `type` and `param`.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {$ref: "#/components/schemas/Error"}}
  schemas:
    Track: {description: The one audio track to read. The first is 1., type: integer, minimum: 1}
    Warnings:
      description: Sentences that say which parts of the file were left out or damaged. Absent if none were.
      type: array
      items: {type: string}
    Error:
      type: object
      required: [code, message]
      properties: {code: {type: string}, message: {type: string}}
    Meeting:
      type: object
      required: [id, title, timestamp_ms, duration_ms, application, status, in_progress, transcript_source, warnings]
      properties:
        id:
          description: <Unix milliseconds>-<process id>, from the start of the recording or the import
          type: string
        title: {type: string}
        timestamp_ms: {type: integer}
        duration_ms: {type: integer}
        application: {type: "null"}
        status: {enum: [starting, recording, transcribing, complete, interrupted, failed]}
        paused: {description: Present during a pause. The status stays `recording`., const: true}
        in_progress: {type: boolean}
        transcript_source: {enum: [final, rolling, missing]}
        warnings: {type: array, items: {type: string}}
    Entries:
      type: array
      items:
        type: object
        required: [source, start_ms, end_ms, text, speaker]
        properties:
          source:
            description: "`microphone` for you or an imported file, and `system` for the other side of a call"
            enum: [microphone, system]
          start_ms: {type: integer}
          end_ms: {type: integer}
          text: {type: string}
          speaker: {type: [string, "null"]}
          recognized: {description: Present if the name was matched by voice and is not confirmed, const: true}
    Model:
      type: object
      required: [id, name, installed, verified, managed, downloadBytes, languages, supportsLanguageDetection]
      properties:
        id: {type: string}
        name: {type: string}
        installed: {type: boolean}
        verified: {type: boolean}
        managed: {const: false}
        downloadBytes: {type: integer}
        languages: {type: array, items: {type: string}}
        supportsLanguageDetection: {type: boolean}
    Stream:
      type: object
      required: [id, ownerToken, model, language, sampleRate, sampleFormat, partials, leaseMs]
      properties:
        id: {type: integer}
        ownerToken: {type: string}
        model: {type: string}
        language: {type: string}
        sampleRate: {type: integer}
        sampleFormat: {type: string}
        partials: {type: boolean}
        leaseMs: {description: The longest time without audio or a heartbeat, type: integer}
    Final:
      type: object
      required: [text, segments, durationMs]
      properties:
        text: {type: string}
        durationMs: {type: integer}
        segments:
          type: array
          items:
            type: object
            required: [segment, startMs, endMs, text]
            properties:
              segment: {type: integer}
              startMs: {type: integer}
              endMs: {type: integer}
              text: {type: string}
    Session:
      type: object
      required: [id, state, elapsed_ms]
      properties:
        id: {type: string}
        state: {enum: [recording, processing, completed, cancelled, failed]}
        elapsed_ms: {type: integer}
        text: {type: string}
        error: {$ref: "#/components/schemas/Error"}
    DeviceCapabilities:
      type: object
      required: [api_version, microphone_control, audio_submit, desktop_insert, uploads_audio, engine, events, limits, audio]
      properties:
        api_version: {const: 1}
        microphone_control: {type: boolean}
        audio_submit: {description: Whether a model is ready, type: boolean}
        desktop_insert: {description: Whether `devices.allow_typing` is on, type: boolean}
        uploads_audio: {description: Whether speech goes to a remote engine, type: boolean}
        engine: {type: object, required: [id, title]}
        language: {description: The language in use, type: string}
        owner_languages: {description: Those that the owner speaks, type: array, items: {type: string}}
        languages: {description: Those of the model in use and of a second one that is kept loaded, type: array, items: {type: string}}
        styles: {type: array, items: {type: string}}
        events: {type: array, items: {type: string}}
        limits: {type: object, additionalProperties: {type: integer}}
        audio:
          type: object
          required: [available, endpoint, format, sample_rate, channels, max_seconds, max_frame_bytes]

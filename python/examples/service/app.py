"""Routes each request to a model, within one budget that all the workers share."""

import flask
import models

import banditsim

app = flask.Flask(__name__)
bandit = banditsim.Bandit.open("router.db", scenario="router.bandit")


@app.post("/ask")
def ask():
    prompt = flask.request.json["prompt"]
    ticket = bandit.issue()
    if ticket.is_idle:
        return {"error": "there is no money for this request"}, 429
    try:
        answer, bill = models.ask(ticket.arm, prompt)
    except models.RefusedError as refusal:
        bandit.cancel(ticket.id)
        return {"error": str(refusal)}, 502
    bandit.record(ticket.id, bill=bill)
    return {"id": ticket.id, "model": ticket.arm, "answer": answer}


@app.post("/score/<int:id>")
def score(id):
    bandit.record(id, reward=float(flask.request.json["score"]))
    return {}


@app.get("/status")
def status():
    return bandit.status().to_dict()


@app.errorhandler(banditsim.BanditError)
def refused(error):
    return {"error": str(error)}, 503 if isinstance(error, banditsim.StoreError) else 400

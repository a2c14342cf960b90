"""Uses mem0 or LangGraph's store as an agent would. Reads a call from each line, and answers on a line, in JSON."""

import json
import os
import re
import sys
import uuid
from functools import cache

import numpy
import onnxruntime
from tokenizers import Tokenizer

DIMENSIONS = 384
EVERYTHING = 10_000


class Model:
    """all-MiniLM-L6-v2: the mean of a text's token vectors, at length 1."""

    def __init__(self, folder):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(f"{folder}/onnx/model.onnx", options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
        self.tokenizer.no_padding()
        self.vector_of = cache(self.compute)

    def compute(self, text):
        ids = numpy.array([self.tokenizer.encode(text).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        mean = self.session.run(None, inputs)[0][0].mean(axis=0)
        return (mean / numpy.linalg.norm(mean)).tolist()

    def embed(self, text, memory_action=None):
        return self.vector_of(text)

    def embed_batch(self, texts, memory_action=None):
        return [self.vector_of(text) for text in texts]


class Mem0:
    def __init__(self, url, model):
        from mem0 import Memory
        from mem0.memory import main

        # In place of spaCy's language model, a capital inside a sentence marks an entity.
        main.extract_entities = lambda text: [("PROPER", name) for name in re.findall(r" ([A-Z]\w+)", text)]
        unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": os.environ["MODEL_URL"]}}
        store = {"provider": "pgvector", "config": {"connection_string": url, "embedding_model_dims": DIMENSIONS}}
        self.memory = Memory.from_config({"vector_store": store, "llm": unused, "embedder": unused})
        self.memory.embedding_model = model

    def add(self, user, text, options=None):
        [added] = self.memory.add(text, user_id=user, infer=False, **(options or {}))["results"]
        # mem0 does this itself only for what its language model has extracted.
        self.memory._link_entities_for_memory(added["id"], text, {"user_id": user})
        return added["id"]

    def update(self, user, key, text):
        """False if the memory has gone. mem0 raises an error only if it had gone before the call."""
        try:
            self.memory.update(key, text)
        except ValueError:
            return False
        return self.memory.get(key) is not None

    def list(self, user):
        return self.by_id(self.memory.get_all(filters={"user_id": user}, top_k=EVERYTHING))

    def search(self, user, query):
        return self.by_id(self.memory.search(query, filters={"user_id": user}, top_k=EVERYTHING))

    def erase(self, user):
        self.memory.delete_all(user_id=user)

    def by_id(self, found):
        return {item["id"]: item["memory"] for item in found["results"]}


class LangGraph:
    """Items as LangMem writes them."""

    def __init__(self, url, model):
        from langgraph.store.postgres import PostgresStore

        index = {"dims": DIMENSIONS, "embed": model.embed_batch, "fields": ["content"]}
        self.connection = PostgresStore.from_conn_string(url, index=index)
        self.store = self.connection.__enter__()
        self.store.setup()

    def add(self, user, text):
        key = str(uuid.uuid4())
        self.update(user, key, text)
        return key

    def update(self, user, key, text):
        self.store.put(("memories", user), key, {"content": text})
        return True

    def lease(self, user, text):
        key = uuid.uuid4().hex
        self.store.put(("memories", user), key, {"content": text}, ttl=60)
        return key

    def renew(self, user, key):
        return self.store.get(("memories", user), key, refresh_ttl=True) is not None

    def list(self, user):
        return self.search(user, None)

    def search(self, user, query):
        found = self.store.search(("memories", user), query=query, limit=EVERYTHING)
        return {item.key: item.value["content"] for item in found}


def serve(name, url, home):
    answers, sys.stdout = sys.stdout, sys.stderr
    model = Model(f"{home}/model")
    library = model if name == "model" else {"mem0": Mem0, "langgraph": LangGraph}[name](url, model)
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(library, method)(*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])

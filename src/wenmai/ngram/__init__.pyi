from .model import NgramModel as NgramModel

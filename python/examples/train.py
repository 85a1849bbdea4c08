"""A network learns a picture from its coordinates, while you watch it and set its learning rate."""

import kernel_easel as easel
import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"
side = 512 if device == "cuda" else 96
line = torch.linspace(-1, 1, side, device=device)
y, x = torch.meshgrid(line, line, indexing="ij")
petals = torch.cos(12 * torch.hypot(x, y) - 5 * torch.atan2(y, x))
target = torch.stack([petals, petals * x, y], dim=-1) / 2 + 0.5

features = torch.sin(
    torch.stack([x, y], dim=-1) @ (6 * torch.randn(2, 64, device=device)) + torch.arange(64).to(device)
)
network = nn.Sequential(nn.Linear(64, 128), nn.GELU(), nn.Linear(128, 128), nn.GELU(), nn.Linear(128, 3)).to(device)
optimizer = torch.optim.Adam(network.parameters())

easel.imshow(target, name="target")
while easel.is_open():
    optimizer.param_groups[0]["lr"] = easel.slider("learning rate", 1e-3, 1e-5, 1e-1, log=True)
    guess = network(features)
    error = (guess - target).square().mean(dim=-1)
    loss = error.mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

    easel.imshow(guess, name="guess")
    easel.imshow(error, name="error", colormap="magma")
    easel.plot("loss", loss, log=True)

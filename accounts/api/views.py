"""One's own account and its tokens, and an admin's list of all accounts."""

from typing import Annotated, TypedDict

from django.contrib.auth import update_session_auth_hash
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import AccountAPIView
from accounts.forms import ChangePasswordForm, EmailForm
from accounts.links import server_address
from accounts.models import ApiToken, User
from accounts.resets import reset_path
from accounts.tokens import digest_of, issue_token
from common.api.describing import described
from common.api.fields import cleaned


class AccountReply(serializers.ModelSerializer):
    email = serializers.CharField(help_text="Empty if none is set.")
    admin = serializers.BooleanField(source="is_superuser")
    active = serializers.BooleanField(source="is_active")
    username = serializers.CharField()

    class Meta:
        model = User
        fields = ["id", "username", "email", "admin", "active", "date_joined", "last_login"]


class AccountQuery(serializers.Serializer):
    username = serializers.CharField(required=False)
    active = serializers.BooleanField(required=False, source="is_active")


class PasswordRequest(serializers.Serializer):
    password = serializers.CharField(trim_whitespace=False, help_text="The present one.")
    new_password = serializers.CharField(trim_whitespace=False)


class EmailRequest(serializers.Serializer):
    password = serializers.CharField(trim_whitespace=False)
    email = serializers.EmailField(allow_blank=True, max_length=254)


class TokenRequest(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["name"]


class TokenReply(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "ending", "created_at", "last_used_at"]


class NewTokenReply(TokenReply):
    secret = serializers.CharField(help_text="It can't be had again.")

    class Meta(TokenReply.Meta):
        fields = [*TokenReply.Meta.fields, "secret"]


class ResetLink(TypedDict):
    link: Annotated[str, "It works once, and for a day."]


class MeView(AccountAPIView):
    @described(AccountReply)
    def get(self, request: Request) -> Response:
        """Your own account."""
        return Response(AccountReply(self.user).data)


class PasswordView(AccountAPIView):
    @described(body=PasswordRequest)
    def post(self, request: Request) -> Response:
        """Change your password. Your other browsers are signed out; your tokens stay."""
        body = self.body(PasswordRequest)
        new = dict.fromkeys(("new_password1", "new_password2"), body["new_password"])
        form = ChangePasswordForm(self.user, {"old_password": body["password"], **new})
        cleaned(form, old_password="password", new_password2="new_password")
        form.save()
        if request.auth is None:
            update_session_auth_hash(request, self.user)
        return Response(status=204)


class EmailView(AccountAPIView):
    @described(AccountReply, body=EmailRequest)
    def post(self, request: Request) -> Response:
        """Set or remove your mail address."""
        form = EmailForm(self.user, self.body(EmailRequest))
        cleaned(form)
        form.save()
        return Response(AccountReply(self.user).data)


class TokensView(AccountAPIView):
    @described(page_of=TokenReply)
    def get(self, request: Request) -> Response:
        """Your tokens, newest first."""
        return self.page(self.user.api_tokens.order_by("-pk"), TokenReply)

    @described(NewTokenReply, body=TokenRequest, status=201)
    def post(self, request: Request) -> Response:
        """Make a token."""
        secret = issue_token(user=self.user, **self.body(TokenRequest))
        token = self.user.api_tokens.get(digest=digest_of(secret))
        return Response({**TokenReply(token).data, "secret": secret}, status=201)


class TokenView(AccountAPIView):
    @described(TokenReply)
    def get(self, request: Request, token_id: int) -> Response:
        """One of your tokens, without its secret."""
        return Response(TokenReply(get_object_or_404(self.user.api_tokens, pk=token_id)).data)

    @described()
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        get_object_or_404(self.user.api_tokens, pk=token_id).delete()
        return Response(status=204)


class AccountsView(AccountAPIView):
    admins_only = True

    @described(page_of=AccountReply, query=AccountQuery)
    def get(self, request: Request) -> Response:
        """Every account, oldest first."""
        return self.page(User.objects.filter(**self.query(AccountQuery)).order_by("pk"), AccountReply)


class ResetLinkView(AccountAPIView):
    admins_only = True

    @described(ResetLink)
    def post(self, request: Request, user_id: int) -> Response:
        """Make a link with which an account's owner sets a new password."""
        owner = get_object_or_404(User, pk=user_id, is_active=True)
        return Response({"link": server_address(request) + reset_path(owner)})
